"""A single-page app built with Vite."""
