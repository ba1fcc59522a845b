"""Web apps migrate in place: the lock, `exec` and `--verify`. Nothing here reads a spec."""
