"""The errors that mean a user's file or request is at fault, not the framework."""


class HyperViewError(Exception):
    """A mistake that one line explains. The command prints it and exits with status 2."""


class MissingFileError(HyperViewError, FileNotFoundError):
    """A file is not in any of the folders searched."""


class BadFileError(HyperViewError, ValueError):
    """A file is empty, damaged, of the wrong kind, or past a limit."""


class UnreadableFileError(BadFileError):
    """The system would not give a file's content, which may be good. `__cause__` is its OSError."""
