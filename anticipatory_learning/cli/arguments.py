"""Arguments written as ros2 launch takes them."""

from anticipatory_learning.errors import InputError


def launch_arguments(words: list[str]) -> dict[str, str]:
    given = {}
    for word in words:
        name, separator, given[name] = word.partition(":=")
        if not separator:
            raise InputError(f"{word!r} is not a launch argument: write name:=value.")
    return given
