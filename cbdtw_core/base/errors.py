"""The errors that bad input raises."""


class InputError(ValueError):
    """Data or settings that cannot be used. The message names the cause and the remedy, on one line."""


class UnknownColumns(InputError):
    """Roles were given for columns that a file does not have."""

    columns: tuple[str, ...] = ()
