"""Settings are frozen dataclasses whose fields carry their own meaning and range."""

import math
import os
import random
import re
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from pathlib import Path
from typing import Any, Self, get_args

from anticipatory_learning.errors import InputError, unknown

_TRUTH = {
    "true": True,
    "yes": True,
    "on": True,
    "1": True,
    "false": False,
    "no": False,
    "off": False,
    "0": False,
}


def setting[T](default: T, about: str, low: float | None = None, high: float | None = None, count: int = 0) -> T:
    """A field. A list with a `count` has exactly that many entries, unless its default is empty."""
    return field(default=default, metadata={"about": about, "low": low, "high": high, "count": count})


@dataclass(frozen=True)
class Settings:
    """Converts and checks every field, whether it came from Python, YAML or a command line."""

    def __post_init__(self) -> None:
        for described in fields(self):
            object.__setattr__(self, described.name, convert(described, getattr(self, described.name)))

    @classmethod
    def pick(cls, values: Mapping[str, Any]) -> Self:
        """Built from those of the values that belong to this class."""
        return cls(**{f.name: values[f.name] for f in fields(cls) if f.name in values})

    @classmethod
    def named(cls, values: Mapping[str, Any]) -> Self:
        """Refuses a name that is none of this class's."""
        known = [described.name for described in fields(cls)]
        for name in values.keys() - known:
            raise unknown("setting", name, known)
        return cls(**values)

    @classmethod
    def seeded(cls, seed: int | None, values: Mapping[str, Any]) -> Self:
        """As a learner is given them. Without a seed, one is drawn."""
        return cls.named({"seed": random.getrandbits(32) if seed is None else seed, **values})


def user_path(written: str | os.PathLike[str]) -> Path:
    """Unlike Path.expanduser, this leaves a ~name that is nobody's as it is."""
    return Path(os.path.expanduser(written))  # noqa: PTH111


def read_user_file(path: Path, kind: str, megabytes: int, remedy: str = "check the path") -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read((megabytes << 20) + 1)
    except OSError as error:
        raise InputError(f"Cannot read {kind} {path} ({error.strerror}): {remedy}.") from error
    if len(data) > megabytes << 20:
        raise InputError(f"{path} is larger than {megabytes} MB, so it is no {kind}.")
    return data


def opencv_path(path: Path) -> str:
    """OpenCV crashes on a name that is not UTF-8."""
    try:
        return str(path.absolute()).encode().decode()
    except UnicodeError:
        raise InputError(f"The name {str(path)!a} is not in UTF-8: rename it.") from None


def convert(described: Field[Any], value: Any) -> Any:
    """The value as the field's own type, or an error that says what it should be."""
    if not get_args(described.type):
        return _scalar(described, described.type, value)
    if isinstance(value, str) or not hasattr(value, "__iter__"):
        raise InputError(f"{described.name} is {value!r}, but must be a list: write it in [square brackets].")
    items = tuple(_scalar(described, get_args(described.type)[0], item) for item in _flatten(value))
    count = described.metadata["count"]
    if count and len(items) != count and items != described.default:
        raise InputError(f"{described.name} has {len(items)} entries, but needs {count}: {described.metadata['about']}")
    return items


def _flatten(value: Any) -> list[Any]:
    """People write points as pairs, which ROS parameters cannot hold."""
    return [item for part in value for item in (part if isinstance(part, list | tuple) else [part])]


def _scalar(described: Field[Any], kind: Any, value: Any) -> Any:
    converted, low, high = typed(described.name, kind, value), described.metadata["low"], described.metadata["high"]
    if low is not None and not low <= converted <= high:
        about = described.metadata["about"]
        raise InputError(f"{described.name} is {str(value).strip()}, but must be from {low} to {high}: {about}")
    return converted


def typed(name: str, kind: Any, value: Any) -> Any:
    """As a str, bool, int or float, however people write those."""
    text = str(value).strip()
    if kind is str:
        if isinstance(value, list | dict):
            raise InputError(f"{name} is {value!r}, but must be plain text: put it in quotes.")
        return str(value)
    if kind is bool:
        if text.lower() not in _TRUTH:
            raise InputError(f"{name} is {text!r}, but must be true or false.")
        return _TRUTH[text.lower()]
    number = _number(name, text)
    if kind is int and number != int(number):
        raise InputError(f"{name} is {text}, but must be a whole number.")
    return kind(number)


def _number(name: str, text: str) -> float:
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise InputError(
            f"{name} is {text}, which is ambiguous: write {text.replace(',', '')} or {text.replace(',', '.')}."
        )
    try:
        plain = text.replace(",", ".").replace("\N{MINUS SIGN}", "-")
        number = int(plain, 16) if plain.lower().startswith("0x") else float(plain)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"{name} is {text!r}, but must be a plain number, without a unit.")
    return number
