"""The `hyperview` command."""
