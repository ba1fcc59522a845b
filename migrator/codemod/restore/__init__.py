"""Turns the migrated files of a 0.1.0 or 0.2.0 web app back into specs, and removes that set-up."""
