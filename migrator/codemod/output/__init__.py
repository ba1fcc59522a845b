"""From rendered text to files: their names, formatting, stamps, and the diff of a dry run."""
