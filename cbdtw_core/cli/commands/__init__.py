"""A module for each sub-command: `add(parser)` declares its arguments, and `run(options)` does its work."""
