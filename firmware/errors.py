"""The error that ends a command with one line and no traceback."""


class InputError(Exception):
    """Something that the user gave is wrong. The text names it and says why."""
