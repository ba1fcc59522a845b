"""The npm package in runtime/, as shipped with the tool."""
