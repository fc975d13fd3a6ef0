"""The error that stops a server from starting."""


class SetupError(Exception):
    """Something that the host must put right. Its one line names the cause and the fix."""
