"""One module a sub-command: `add_arguments(parser)` and `run(arguments, progress)`, which returns the exit status."""
