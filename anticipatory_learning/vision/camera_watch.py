"""Noticing a camera that has frozen, or has been knocked."""

import math
from collections.abc import Sequence

from anticipatory_learning.table import Cell
from anticipatory_learning.vision.frames import Frame
from anticipatory_learning.vision.hand import Hand
from anticipatory_learning.vision.parallax import Place
from anticipatory_learning.vision.tracking import nearest_cell

_SAMPLES_ACROSS, _MOVED = 40, 0.2  # pixels; cells
_PATIENCE, _FAR, _ANOTHER_THING = 2.0, 0.5, 3.0  # s; cells
_DOUBTS = (1 / 9, 1 / 4, 1 / 2)  # for each cell in which the marker is missing, a little off, or far off
_UNMOVED = 0.08  # cells


class FreezeWatch:
    """A still scene may give the same picture twice, but not once the arm has moved."""

    def __init__(self) -> None:
        self._print, self._stamp, self._hand = b"", math.nan, Hand((math.nan, math.nan))
        self.unchanged = False

    def frozen(self, frame: Frame, stamp: float, hand: Hand | None) -> bool:
        step = max(frame.size[0] // _SAMPLES_ACROSS, 1)
        fingerprint, earlier = frame.pixels[::step, ::step, 1].tobytes(), self._stamp
        self.unchanged, self._print, self._stamp = fingerprint == self._print, fingerprint, stamp
        if not self.unchanged:
            self._hand = hand or self._hand
            return False
        return stamp == earlier or bool(hand and hand.hovering and math.dist(hand.place, self._hand.place) > _MOVED)


class KnockWatch:
    """The marker must be seen where the joints put the hand. A shadow may hide it, but hardly moves it.

    A faint marker is often missed or mistaken, so blocks vouch for the camera too: one that is seen where it lay
    while all was well, or where the hand has just let it go.
    """

    def __init__(self, tolerance: float, blind: set[Cell]) -> None:
        self._tolerance, self._blind = tolerance, blind
        self._doubts: dict[Cell, float] = {}
        self._agreed_at = 0.0
        self._landmarks: list[Place] = []
        self._let_go: Place | None = None
        self.knocked = False

    def judge(self, time: float, hand: Hand, marker: Place | None, blocks: Sequence[Place], holding: bool) -> None:
        cell, error = nearest_cell(hand.place), math.dist(marker, hand.place) if marker else math.inf
        far = _FAR < error < _ANOTHER_THING and not holding  # a block's edge may pass for the marker
        # A knock would have moved the blocks about as far, and one that is partly hidden only seems to move a little.
        near = min(error / 4, self._tolerance)
        far = far and not any(math.dist(block, mark) < near for block in blocks for mark in self._landmarks)
        # Where the hand hides its marker, a fringe of the arm is the nearest thing to one.
        far = far and (cell not in self._blind or bool(blocks and self._landmarks))
        if not self._tolerance or not hand.hovering or hand.moving or not far:
            self._agreed_at = time
        if holding:
            self._let_go = hand.place
        if not self._tolerance or not hand.hovering or hand.moving:
            return
        unmoved = {block: mark for block in blocks for mark in self._landmarks if math.dist(block, mark) < _UNMOVED}
        put = not holding and self._let_go and any(math.dist(b, self._let_go) < self._tolerance for b in blocks)
        if error <= self._tolerance or unmoved or put:
            hidden = [mark for mark in self._landmarks if all(math.dist(mark, block) > _FAR for block in blocks)]
            self._landmarks = [*(unmoved.get(block, block) for block in blocks), *hidden[:2]]
            self._doubts.clear()
            self.knocked, self._agreed_at, self._let_go = False, time, None if put else self._let_go
        elif far or not (holding or cell in self._blind):
            self._doubts[cell] = _DOUBTS[2 if far else int(error < _FAR)]
            self.knocked |= sum(self._doubts.values()) >= 1 or time - self._agreed_at > _PATIENCE
