"""The kind of error that is the user's to put right."""


class UsageError(Exception):
    """Bad arguments or input. A command gives it one line on stderr, and exit status 2."""
