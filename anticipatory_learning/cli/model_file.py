"""The option --model, for any kind of learner."""

from collections.abc import Callable, Mapping
from typing import Any

from anticipatory_learning.errors import StorageError
from anticipatory_learning.settings import user_path


def carried_on[L: Any](file: str | None, new: L, shape: Callable[[L], object], settings: Mapping[str, Any]) -> L:
    """The learner in the file, which must have the new one's shape, or else the new one."""
    if file and user_path(file).exists():
        stored: L = type(new).load(file, **settings)
        if shape(stored) != shape(new):
            raise StorageError(f"{file} was learned in a world with other spaces: name another --model.")
        return stored
    if file:
        new.save(file)  # a bad path should be found before the learning, not after
    return new
