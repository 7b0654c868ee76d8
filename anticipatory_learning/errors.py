"""Errors meant for users. Each message is one line that names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class AnticipateError(Exception):
    """The root of them all. Commands and nodes print these without a traceback."""


class InputError(AnticipateError, ValueError):
    """A parameter, observation, picture or goal that cannot be used."""


class DeviceError(AnticipateError):
    """A port or a servo that cannot be used."""


class StorageError(AnticipateError):
    """A run directory or model file that cannot be used. It has been left as it was."""


class WriteError(StorageError):
    """As on a full disk. What was stored before is whole, and writing may work again later."""


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not among the known ones."""
    choices = list(known)
    nearest = get_close_matches(name, choices, n=1, cutoff=0.7)
    remedy = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}."
    return InputError(f"Unknown {kind} {name!r}: {remedy}")
