"""The subcommands of the `hyperview` command: one module each, with `configure` and `main`."""
