"""The npm package in runtime/, as the tool carries it."""
