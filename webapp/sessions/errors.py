"""The two ways in which the store can fail."""


class ConflictError(Exception):
    """Another request changed an entry first. Nothing was written."""


class UnavailableError(Exception):
    """The database cannot do its work just now. The message gives the cause."""
