"""An app with a server of its own, in any language."""
