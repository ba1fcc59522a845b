"""`migrate scorecard`: the figures of a whole suite, and how they differ from a stored expectation."""
