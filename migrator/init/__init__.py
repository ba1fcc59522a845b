"""`migrate init`: reads a project and proposes its first configuration."""
