"""Reads specs by evaluating what is constant in them and tracing the rest. It runs no user code."""
