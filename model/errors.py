"""The one exception that stands for bad input."""


class FessupError(Exception):
    """A problem that the user can put right. The message is one line: the cause, then the fix."""
