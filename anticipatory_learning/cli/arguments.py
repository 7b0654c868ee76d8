"""Arguments that several commands take."""

import re
from argparse import Namespace
from collections.abc import Mapping, Sequence
from typing import Any

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.ros.parameter_writer import write_parameters
from anticipatory_learning.ros.parameters import Parameters
from anticipatory_learning.settings import user_path


def launch_arguments(words: list[str]) -> dict[str, str]:
    given = {}
    for word in words:
        name, separator, given[name] = word.partition(":=")
        if not separator:
            raise InputError(f"{word!r} is not a launch argument: write name:=value.")
    return given


def given_options(options: Namespace, names: Sequence[str]) -> dict[str, Any]:
    """Each may be written as --name value, or as name:=value."""
    given = {name: getattr(options, name) for name in names}
    for name, value in launch_arguments(options.arguments).items():
        if name not in names:
            raise unknown("argument", name, names)
        given[name] = value
    return given


def numbers(option: str, text: str) -> list[float]:
    """However they are separated or bracketed."""
    try:
        return [float(word) for word in re.split(r"[\s,;()\[\]]+", text) if word]
    except ValueError:
        raise InputError(f"{option} is {text!r}, but must be numbers, such as 120,80.") from None


def points_of(words: list[str]) -> dict[str, list[tuple[float, float]]]:
    points: dict[str, list[tuple[float, float]]] = {}
    for word in words:
        name, _, text = word.partition("=")
        values = numbers("--teach", text)
        if not name.strip(": ") or not values or len(values) % 2:
            raise InputError(f"--teach is {word!r}, but must be a name and a pixel, such as blue=120,80.")
        points.setdefault(name.strip(": "), []).extend(zip(values[::2], values[1::2]))
    return points


def save_parameters(file: str, given: Parameters, found: Mapping[str, Any], command: str) -> None:
    earlier = write_parameters(user_path(file), given, found, f"Written by `anticipate {command}`.")
    print(f"Wrote {file}" + (f", and kept the earlier one as {earlier.name}" if earlier else ""))
