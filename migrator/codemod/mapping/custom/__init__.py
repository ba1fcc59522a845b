"""A project's own rules: the `[calls]` of migrate.toml, and its Python rule modules."""
