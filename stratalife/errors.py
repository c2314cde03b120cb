"""The one exception that users see."""


class StratalifeError(Exception):
    """Something that the user can put right. The message names the cause and stands alone."""
