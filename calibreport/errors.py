"""The errors that users see as a message and never as a traceback."""

INTERRUPTED = 130
"""The exit status after Ctrl-C, by the convention of shells."""


class CalibreportError(Exception):
    """Work could not be done, for a reason that the message gives in full."""

    exit_status = 1


class InputError(CalibreportError, ValueError):
    """Bad usage or input. The message names the place, the value, the cause and the fix."""

    exit_status = 2
