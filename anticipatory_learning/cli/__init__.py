"""The `anticipate` command."""
