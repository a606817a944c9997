"""The error for bad input."""


class InputError(ValueError):
    """Something that the user gave cannot be used. The message says what and why, and needs no traceback."""


OUT_OF_MEMORY = "There is not enough memory for that. Close other programs, or use fewer images."
