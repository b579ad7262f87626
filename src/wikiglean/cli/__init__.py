"""The command line. Each command is one library call."""
