"""The one error that users can mend."""


class InputError(ValueError):
    """Bad data or settings. The message names the cause and the place; commands print it and exit with 2."""
