"""Errors whose message is fit to show a user."""


class MadebyError(Exception):
    """Base of every error that madeby raises on purpose."""


class InputError(MadebyError):
    """One input cannot be read; the rest of a batch goes on."""


class ModelError(MadebyError):
    """A model or calibration is missing, damaged or mismatched."""


class UsageError(MadebyError, ValueError):
    """An option has a value that cannot work."""
