"""The errors that the package raises."""


class RBridgeError(Exception):
    """Base class of every error that the package raises on purpose."""


class InputError(RBridgeError, ValueError):
    """An argument or a file holds a value that cannot be used."""


class InputTypeError(RBridgeError, TypeError):
    """An argument is the wrong kind of object."""


class TooLargeError(InputError):
    """The work would not fit in memory, or is past a stated limit."""


class MissingDependencyError(RBridgeError, ImportError):
    """An optional package, or R itself, is needed and not installed."""
