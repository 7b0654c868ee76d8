"""Between Gymnasium observations and the learner's states."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.rules.state import BACKGROUND, HURT, OUTSIDE, REACH, State, Variable

MOST_CELLS, MOST_COLOURS, MOST_FEATURES, MOST_ACTIONS = 16_384, 254, 256, 1024
Path = tuple[Any, ...]
Numbers = NDArray[np.int64]


class Sense(NamedTuple):
    """One Discrete or MultiDiscrete part of the observation."""

    path: Path
    sizes: Numbers
    start: Numbers
    first: int  # its first feature, or a grid's top row
    first_colour: int = 0

    @property
    def is_grid(self) -> bool:
        return self.sizes.ndim == 2

    @property
    def name(self) -> str:
        return ".".join(map(str, self.path))

    @property
    def colours(self) -> int:
        return int(self.sizes.max())


def describe(space: Any) -> Any:
    """A space as plain data, which is all that the learner keeps of it."""
    if isinstance(space, spaces.Dict) and space.spaces:
        return {"parts": [[key, describe(part)] for key, part in space.spaces.items()]}
    if isinstance(space, spaces.Discrete):
        return {"sizes": int(space.n), "start": int(space.start)}
    if isinstance(space, spaces.MultiDiscrete) and space.nvec.ndim in (1, 2) and space.nvec.size:
        if space.nvec.size > MOST_CELLS:
            raise InputError(f"The observation has {space.nvec.size} cells, and the limit is {MOST_CELLS}.")
        return {"sizes": space.nvec.tolist(), "start": space.start.tolist()}
    raise InputError(
        f"The rule learner cannot use {type(space).__name__} observations: give it Discrete, "
        "MultiDiscrete (1-D features or a 2-D grid of colours), or a Dict of these."
    )


def _leaves(description: Any, path: Path = ()) -> Iterator[tuple[Path, Numbers, Numbers]]:
    if "parts" in description:
        for key, part in description["parts"]:
            yield from _leaves(part, (*path, key))
    else:
        yield (
            path,
            np.array(description["sizes"], dtype=np.int64),
            np.array(description["start"], dtype=np.int64),
        )


class Layout:
    """Grids are stacked, with a border between. A grid's commonest colour at first sight is its background."""

    def __init__(self, description: Any) -> None:
        self.description = description
        self.senses: list[Sense] = []
        self.feature_sizes: list[int] = []
        rows, columns, colours = REACH, 0, 0
        for path, sizes, start in _leaves(description):
            if sizes.ndim == 2:
                self.senses.append(Sense(path, sizes, start, rows, colours))
                rows, columns = rows + sizes.shape[0] + REACH, max(columns, sizes.shape[1])
                colours += int(sizes.max()) - 1
            else:
                self.senses.append(Sense(path, sizes, start, len(self.feature_sizes)))
                self.feature_sizes += sizes.ravel().tolist()
        self.grids = [sense for sense in self.senses if sense.is_grid]
        self.cell_count = sum(grid.sizes.size for grid in self.grids)
        if (
            colours > MOST_COLOURS
            or len(self.feature_sizes) > MOST_FEATURES
            or max(self.cell_count, rows * columns // 8) > MOST_CELLS
        ):
            raise InputError(
                f"The observation is too large: the limits are {MOST_CELLS} cells, {MOST_COLOURS} colours "
                f"besides the background, and {MOST_FEATURES} features."
            )
        self.feature_count = len(self.feature_sizes)
        self.feature_sizes += [2, 2]
        self.pain = ~(len(self.feature_sizes) + HURT)
        """The subject that stands for being hurt."""
        self.width = columns + 2 * REACH
        self._blank = np.full((rows, self.width) if self.grids else (0, 0), OUTSIDE, dtype=np.uint8)
        steps = range(-REACH, REACH + 1)
        self.distances = {y * self.width + x: abs(x) + abs(y) for y in steps for x in steps if abs(x) + abs(y) <= REACH}
        self.sides = (-self.width, 1, self.width, -1)
        self.backgrounds: list[int] | None = None
        self.use_backgrounds(None)

    def use_backgrounds(self, backgrounds: list[int] | None) -> None:
        self.backgrounds = backgrounds
        self._codes: dict[Path, NDArray[np.uint8]] = {}
        self._colours: dict[Path, Numbers] = {}
        for grid, background in zip(self.grids, backgrounds or [0] * len(self.grids)):
            order = (np.arange(grid.colours) - background) % grid.colours
            codes = np.where(order == 0, BACKGROUND, order + grid.first_colour).astype(np.uint8)
            self._codes[grid.path], self._colours[grid.path] = codes, np.zeros(256, dtype=np.int64)
            self._colours[grid.path][codes] = np.arange(grid.colours)

    def settle(self, observation: Any) -> None:
        """Chooses the backgrounds, if this is the first observation."""
        if self.backgrounds is None:
            self.encode(observation)
            values = [self._values(observation, grid).ravel() for grid in self.grids]
            self.use_backgrounds([int(np.bincount(cells).argmax()) for cells in values])

    def encode(self, observation: Any) -> State:
        cells, features = self._blank.copy(), []
        for sense in self.senses:
            values = self._values(observation, sense)
            if sense.is_grid:
                cells[self._window(sense)] = self._codes[sense.path].take(values)
            else:
                features += values.ravel().tolist()
        return cells.tobytes(), (*features, 0, 0)

    def decode(self, state: State) -> Any:
        cells = np.frombuffer(state[0], dtype=np.uint8).reshape(self._blank.shape)
        observation: dict[Any, Any] = {}
        for sense in self.senses:
            if sense.is_grid:
                values = self._colours[sense.path].take(cells[self._window(sense)])
            else:
                values = np.array(state[1][sense.first : sense.first + sense.sizes.size]).reshape(sense.sizes.shape)
            *parents, key = (None, *sense.path)
            part = observation
            for parent in parents:
                part = part.setdefault(parent, {})
            part[key] = values + sense.start if values.ndim else int(values + sense.start)
        return observation[None]

    def encode_goal(self, goal: Any) -> dict[Variable, int]:
        """The value that each variable must have. -1, or a missing key, means anything."""
        self._refuse_unknown_keys(goal, self.description)
        wanted: dict[Variable, int] = {}
        for sense in self.senses:
            part = goal
            for key in sense.path:
                part = part.get(key, -1) if isinstance(part, Mapping) else part
            given = np.asarray(part)
            given = np.broadcast_to(given, sense.sizes.shape) if given.ndim == 0 and given == -1 else given
            if given.shape == sense.sizes.shape and given.dtype.kind == "f" and (given % 1 == 0).all():
                given = given.astype(np.int64)
            free = given == -1
            values = self._checked(
                np.where(free, sense.start, given) if given.shape == sense.sizes.shape else given, sense
            )
            for index in np.flatnonzero(~free).tolist():
                value = int(values.flat[index])
                if sense.is_grid:
                    y, x = divmod(index, sense.sizes.shape[1])
                    wanted[(sense.first + y) * self.width + REACH + x] = int(self._codes[sense.path][value])
                else:
                    wanted[~(sense.first + index)] = value
        return wanted

    def locate(self, place: int) -> tuple[Sense, int, int]:
        """The grid that a cell is in, and its x and y there."""
        row, column = divmod(place, self.width)
        grid = next(grid for grid in reversed(self.grids) if grid.first <= row)
        return grid, column - REACH, row - grid.first

    def code_of(self, grid: Sense, colour: int) -> int:
        return int(self._codes[grid.path][colour - int(grid.start.flat[0])])

    def colour_of(self, code: int) -> tuple[Sense, int]:
        """The grid that a colour belongs to, and its number there."""
        grid = next((grid for grid in reversed(self.grids) if grid.first_colour < code), self.grids[0])
        return grid, int(self._colours[grid.path][code] + grid.start.flat[0])

    def feature_of(self, index: int) -> tuple[Sense, int]:
        """The sense that a feature belongs to, and its index there."""
        sense = next(s for s in reversed(self.senses) if not s.is_grid and s.first <= index)
        return sense, index - sense.first

    def _window(self, grid: Sense) -> tuple[slice, slice]:
        return slice(grid.first, grid.first + grid.sizes.shape[0]), slice(REACH, REACH + grid.sizes.shape[1])

    def _refuse_unknown_keys(self, goal: Any, description: Any) -> None:
        if "parts" in description:
            if not isinstance(goal, Mapping):
                raise InputError("A goal must be shaped like an observation, which here is a dict.")
            parts = dict(description["parts"])
            for key, part in goal.items():
                if key not in parts:
                    raise unknown("goal key", str(key), map(str, parts))
                self._refuse_unknown_keys(part, parts[key])

    def _values(self, observation: Any, sense: Sense) -> Numbers:
        try:
            for key in sense.path:
                observation = observation[key]
            given = np.asarray(observation)
        except (KeyError, IndexError, TypeError, ValueError):
            raise InputError(f"The observation has no usable {sense.name or 'value'}: it must fit the space.") from None
        return self._checked(given, sense)

    @staticmethod
    def _checked(given: NDArray[Any], sense: Sense) -> Numbers:
        if given.shape == sense.sizes.shape and given.dtype.kind in "iub":
            values = np.asarray(given.astype(np.int64) - sense.start)
            if not np.count_nonzero((values < 0) | (values >= sense.sizes)):
                return values
        low, high = sense.start.min(), (sense.start + sense.sizes).max() - 1
        raise InputError(
            f"{sense.name or 'The observation'} is outside its space: it must be whole numbers "
            f"of shape {sense.sizes.shape}, each within its own range ({low} to at most {high})."
        )
