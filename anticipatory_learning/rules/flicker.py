"""Cells that keep changing whatever is learned, such as a screen in the camera's view, and overlooking them."""

from collections.abc import Callable
from typing import Any

from anticipatory_learning.rules.state import BACKGROUND, State, differences

_FADING, _FLICKERS, _CALM = 0.93, 4.0, 0.3  # for each step; unforeseen changes; changes
_LARGEST_SHARE = 0.4  # of the cells; where more change, it is the view that moves
_STAYS, _MOST_PLACES = 0.7, 8  # of the steps; cells


class Flicker:
    """In a flickering cell, the colours that the screen shows count as background. Real things still show there."""

    def __init__(self, cells: int) -> None:
        self._most = _LARGEST_SHARE * cells
        self.cells: dict[int, float] = {}
        """With how often each has changed lately."""
        self._suspects: dict[int, float] = {}
        self._shown: set[int] = set()
        self._places: dict[int, list[int]] = {}
        self._doubled: set[int] = set()
        self._stays: dict[int, tuple[int, int]] = {}  # by colour: how often it stayed in view, and could have

    def calm(self, state: State) -> State:
        if not self.cells:
            return state
        picture = bytearray(state[0])
        for cell in self.cells:
            if picture[cell] in self._shown:
                picture[cell] = BACKGROUND
        return bytes(picture), state[1]

    def watch(self, before: State, after: State, foresee: Callable[[], State]) -> bool:
        """Takes the states as they were seen. Returns whether more is overlooked from now on."""
        changed = [cell for cell in differences(before, after) if cell >= 0]
        fresh, known = [cell for cell in changed if cell not in self.cells], len(self.cells)
        for cell in fresh:
            for colour in (before[0][cell], after[0][cell]):
                if len(places := self._places.setdefault(colour, [])) < _MOST_PLACES and cell not in places:
                    places.append(cell)
        if self._suspects:
            fading = _FADING if changed else _FADING / 2  # a screen never waits for the robot
            self._suspects = {cell: fading * count for cell, count in self._suspects.items() if count > _CALM}
        if fresh and not _is_a_move(before[0], after[0], fresh):
            foreseen, calm = foresee()[0], self.calm(after)[0]
            for cell in fresh:
                self._suspects[cell] = self._suspects.get(cell, 0) + (foreseen[cell] != calm[cell])
            if len(self.cells) + sum(count > 1 for count in self._suspects.values()) <= self._most:
                self.cells |= {cell: self._suspects.pop(cell) for cell in fresh if self._suspects[cell] > _FLICKERS}
        if not self.cells:
            return False
        grown, shown = len(self.cells) > known, self._shown
        self.cells = {cell: _FADING * n + (cell in changed) for cell, n in self.cells.items() if n > _CALM}
        self._judge_colours(before[0], after[0])
        return grown or not self._shown <= shown

    def state(self) -> dict[str, Any]:
        counts = [list(own.items()) for own in (self.cells, self._suspects, self._stays, self._places)]
        return {"counts": counts, "colours": [sorted(self._shown), sorted(self._doubled)]}

    def restore(self, state: dict[str, Any]) -> None:
        self.cells, self._suspects, self._stays, self._places = map(dict, state["counts"])
        self._shown, self._doubled = map(set, state["colours"])

    def _judge_colours(self, before: bytes, after: bytes) -> None:
        """A real thing is in one place at a time, and has been seen off the screen or at least stays in view."""
        for colour in {before[cell] for cell in self.cells}:
            stayed, chances = self._stays.get(colour, (0, 0))
            self._stays[colour] = stayed + (colour in after), chances + 1
        self._doubled.update(after[cell] for cell in self.cells if after.count(after[cell]) > 1)
        self._shown = self._doubled | {
            colour
            for colour, (stayed, chances) in self._stays.items()
            if stayed + 1 < _STAYS * chances and all(cell in self.cells for cell in self._places.get(colour, ()))
        }


def _is_a_move(before: bytes, after: bytes, cells: list[int]) -> bool:
    return len(cells) == 2 and (before[cells[0]] == after[cells[1]] != 0 or before[cells[1]] == after[cells[0]] != 0)
