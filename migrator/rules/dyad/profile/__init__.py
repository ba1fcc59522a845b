"""Dyad, and any other app with the cookbook's chat-flow harness."""
