"""The daemon and the `tenk` command. The command line is its public face; it offers no imports."""
