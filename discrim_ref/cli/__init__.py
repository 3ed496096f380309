"""The commands: argument parsing and printing only. Each is a module with `configure` and `run`."""
