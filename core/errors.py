"""The one error that bad input raises."""


class InputError(ValueError):
    """Its message names the field and what is allowed. `fields` are the parameters at fault."""

    def __init__(self, message: str, *fields: str) -> None:
        super().__init__(message)
        self.fields = fields


def quoted(raw: object) -> str:
    """A user's value, short and on one line, for a message."""
    try:
        text = str(raw)
    except (ValueError, RecursionError):  # too many digits, or nested too deeply
        return "that value"
    text = "".join(character if character.isprintable() else " " for character in text[:41])
    return f"“{text[:40]}…”" if len(text) > 40 else f"“{text}”"
