"""The one error type, and the wording that its messages share (SPEC 1.3)."""

from __future__ import annotations

from collections.abc import Callable, Iterable


class DiscrimError(ValueError):
    """Bad input. `code` is stable for programs; the message names the cause for people.

    >>> error = DiscrimError("one-class", "every row is 'SUV'")
    >>> error.code, str(error)
    ('one-class', "every row is 'SUV'")
    """

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


def shortened(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 3] + "..."


def quote(value: object) -> str:
    """A user's value for a message: quoted, with control characters escaped, and short."""
    return shortened(repr(value), 60)


def listing(
    values: Iterable[object], max_items: int = 8, show: Callable[[object], str] = quote
) -> str:
    """Quoted values for a message, with a long list cut short.

    >>> listing("abcd", max_items=2)
    "'a', 'b' and 2 more"
    """
    values = list(values)
    rest = f" and {len(values) - max_items} more" if len(values) > max_items else ""
    return ", ".join(map(show, values[:max_items])) + rest


def suggestion(name: object, choices: Iterable[object]) -> str:
    """The end of a message about an unknown name: the nearest choice, or else all of them.

    >>> suggestion("specis", ["island", "Species"])
    "did you mean 'Species'?"
    """
    from difflib import get_close_matches

    choices = list(choices)
    folded = {str(choice).casefold(): choice for choice in choices}
    close = get_close_matches(str(name).casefold(), folded, n=1)
    return f"did you mean {quote(folded[close[0]])}?" if close else f"there are {listing(choices)}"
