"""One line of `anticipate check`."""

from typing import NamedTuple


class Finding(NamedTuple):
    """The text of one that is not sound says how to put it right."""

    subject: str
    sound: bool
    text: str


def judged(subject: str, trouble: str, otherwise: str) -> Finding:
    return Finding(subject, not trouble, trouble or otherwise)
