"""The daemon and the `tenk` command. Only the command line is public, and no import."""
