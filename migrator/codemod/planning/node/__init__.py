"""The node target: each page-object call is rewritten, by a rule, to calls on a harness."""
