"""What a rule is given and may return, and the registry that finds the rules."""
