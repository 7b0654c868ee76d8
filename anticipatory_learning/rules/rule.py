"""Stimulus-response rules: a condition, an action and a result."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.state import BACKGROUND, OUTSIDE, State, Subject, Variable, places

# What a test reads. The first five are relative to the rule's anchor: the thing that it speaks of.
# ENTERS is the colour that the anchor moves onto in this very step, or OUTSIDE if it does not move. It lets
# one rule say what follows from a movement, whichever rule foresees the movement itself.
ENTERS, NEAR, PLACE, ROW, COLUMN, CELL, COUNT, FEATURE = range(8)
Test = tuple[int, int, int]
"""What is read, which one (an offset, cell, colour or feature), and the value that it must have."""
Tests = frozenset[Test]
NO_ANCHOR = 0
MANY = 2
"""COUNT tells none, one and several apart."""

# What a result does. MOVE and JUMP take the anchor away from where it was.
MOVE, JUMP, PAINT_NEAR, PAINT, SET, ADD = range(6)


def read(layout: Layout, state: State, place: int, kind: int, which: int) -> int:
    if kind == NEAR:
        return state[0][place + which]
    if kind == FEATURE:
        return state[1][which]
    if kind == CELL:
        return state[0][which]
    if kind == COUNT:
        return min(state[0].count(which), MANY)
    return place if kind == PLACE else divmod(place, layout.width)[kind == COLUMN]


def anchors(state: State, anchor: int) -> list[int]:
    """The places from which the rules with this anchor look."""
    return [0] if anchor == NO_ANCHOR else places(state[0], anchor)


def viewer(layout: Layout, reads: Iterable[tuple[int, int]]) -> Callable[[State, int], Hashable]:
    """A quick function from a state and a place to the values of these reads."""
    ordered = sorted(reads)
    offsets = [which for kind, which in ordered if kind == NEAR]
    back, ahead = -min([0, *offsets]), max([0, *offsets]) + 1
    near = itemgetter(*(back + offset for offset in offsets)) if offsets else len
    indices = [which for kind, which in ordered if kind == FEATURE]
    features = itemgetter(*indices) if indices else len
    others = [(kind, which) for kind, which in ordered if kind not in (NEAR, FEATURE)]

    def view(state: State, place: int) -> Hashable:
        values = near(state[0][place - back : place + ahead]), features(state[1])
        return (values, *[read(layout, state, place, kind, which) for kind, which in others]) if others else values

    return view


class Result(NamedTuple):
    kind: int
    where: int  # an offset, a cell or a feature
    value: int  # a colour, a feature's value, or what is added to it
    subject: Subject

    @property
    def vacates(self) -> bool:
        return self.kind <= JUMP

    @property
    def relative(self) -> bool:
        return self.kind in (MOVE, PAINT_NEAR)

    def write(self, layout: Layout, state: State, place: int) -> tuple[Variable, int] | None:
        """The variable that it would set and its value, or None if that is impossible or already so."""
        kind, where, value, subject = self
        if kind >= SET:
            old = state[1][where]
            value += old if kind == ADD else 0
            return (~where, value) if value != old and 0 <= value < layout.feature_sizes[where] else None
        where += place if kind in (MOVE, PAINT_NEAR) else 0
        old = state[0][where]
        if old in (value, OUTSIDE) or (value == BACKGROUND and old != subject):
            return None
        return where, value

    def held(self, after: State, place: int, write: tuple[Variable, int]) -> bool:
        variable, value = write
        if variable < 0:
            return after[1][~variable] == value
        return after[0][variable] == value and (self.kind > JUMP or after[0][place] != value)


class Genes(NamedTuple):
    """All that evolution can vary. The condition holds when every test does, and no exception wholly does."""

    anchor: int
    tests: Tests
    exceptions: frozenset[Tests]
    result: Result

    def all_tests(self) -> Tests:
        return self.tests.union(*self.exceptions)

    def reads(self) -> set[tuple[int, int]]:
        """All in the state that its condition and result depend on."""
        kind, where = self.result[:2]
        written = FEATURE if kind >= SET else NEAR if self.result.relative else CELL, where
        return {written, *(test[:2] for test in self.all_tests() if test[0] != ENTERS)}

    def order(self) -> tuple[object, ...]:
        """For ties to be broken the same way in every run."""
        return self.anchor, self.result, sorted(self.tests), sorted(map(sorted, self.exceptions))


@dataclass(eq=False)
class Rule:
    """Without genes it has the form c/a: the action can be taken, and no rule foresees a result."""

    id: int
    action: int
    genes: Genes | None
    born: int
    successes: int = 0
    executions: int = 0
    recent_executions: int = 0
    """Since pruning last looked."""
    age: Callable[["Rule"], int] = field(default=lambda rule: 1, repr=False)
    words: Callable[["Rule"], tuple[str, ...]] = field(default=lambda rule: (), repr=False)

    @property
    def reliability(self) -> float:
        """The share of executions in which the result held."""
        return self.successes / max(self.executions, 1)

    @property
    def applicability(self) -> float:
        """Executions per step since its creation."""
        return min(self.executions / self.age(self), 1.0)

    def __str__(self) -> str:
        return " / ".join(self.words(self))
