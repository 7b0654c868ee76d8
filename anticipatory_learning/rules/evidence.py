"""One action's remembered experiences, as bit sets on which a candidate rule is judged in microseconds.

A row is a sample seen from one thing; its bit is `thing * capacity + slot`. A change is one changed
variable in a sample; its bit is `ordinal * capacity + slot`, counted within its subject.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from anticipatory_learning.rules import rule as kinds
from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.rule import NO_ANCHOR, Genes, Result, Test, Tests, read
from anticipatory_learning.rules.state import (
    BACKGROUND,
    OUTSIDE,
    Sample,
    State,
    Subject,
    Variable,
    changes,
    movements,
    places,
)


def bits_of(bits: int) -> Iterator[int]:
    """The indices of the set bits, highest first."""
    while bits:
        index = bits.bit_length() - 1
        yield index
        bits ^= 1 << index


@dataclass
class Record:
    """How a result fares on each row, whatever the condition."""

    possible: int = 0
    held: int = 0
    links: dict[tuple[int, int], int] = field(default_factory=dict)
    """By thing and ordinal, the slots in which that row's result accounts for that change."""
    rows_seen: int = 0


class Rows:
    """The samples as seen from the things of one colour, or from nowhere."""

    def __init__(self, evidence: "Evidence", anchor: int) -> None:
        self._evidence, self.anchor = evidence, anchor
        self._samples_seen = 0
        self._records: dict[Result, Record] = {}
        self._rows: list[tuple[int, int, int]] = []
        self.everything = 0
        self.facts: dict[int, list[Test]] = {}
        self.where: dict[Test, int] = {}
        self.changed: dict[tuple[int, int], int] = {}
        """For each thing that a test can read, the rows in which the step changed it."""

    def catch_up(self) -> None:
        evidence = self._evidence
        for slot in range(self._samples_seen, len(evidence.samples)):
            state = evidence.samples[slot].before
            variables = [variable for group in evidence.changes[slot].values() for variable in group]
            for thing, place in enumerate(kinds.anchors(state, self.anchor)):
                row = thing * evidence.capacity + slot
                bit = 1 << row
                self.everything |= bit
                self._rows.append((thing, slot, place))
                self.facts[row] = facts = evidence.facts(state, self.anchor, place)
                if self.anchor:
                    entered = state[0][evidence.moves[slot][place]] if place in evidence.moves[slot] else OUTSIDE
                    facts.append((kinds.ENTERS, 0, entered))
                    if entered != OUTSIDE:
                        self.changed[kinds.ENTERS, 0] = self.changed.get((kinds.ENTERS, 0), 0) | bit
                for test in facts:
                    self.where[test] = self.where.get(test, 0) | bit
                for variable in variables:
                    if variable < 0 or (self.anchor and variable - place in evidence.layout.distances):
                        key = (kinds.FEATURE, ~variable) if variable < 0 else (kinds.NEAR, variable - place)
                        self.changed[key] = self.changed.get(key, 0) | bit
        self._samples_seen = len(evidence.samples)

    def usable(self, row: int, result: Result) -> list[Test]:
        """The row's facts, but for where the anchor goes if that is the very thing to be foreseen."""
        return self.facts[row][:-1] if self.anchor and result.subject == self.anchor else self.facts[row]

    def record(self, result: Result) -> Record:
        record = self._records.get(result) or self._records.setdefault(result, Record())
        evidence = self._evidence
        for thing, slot, place in self._rows[record.rows_seen :]:
            before, after, _ = evidence.samples[slot]
            if write := result.write(evidence.layout, before, place):
                bit = 1 << thing * evidence.capacity + slot
                held = (
                    evidence.moves[slot].get(place) == write[0] if result.vacates else result.held(after, place, write)
                )
                if held and not result.vacates and evidence.is_movement(slot, write[0]):
                    continue
                record.possible |= bit
                if held:
                    record.held |= bit
                    for ordinal, variable in enumerate(evidence.changes[slot][result.subject]):
                        if variable == write[0] or (result.vacates and variable == place):
                            record.links[thing, ordinal] = record.links.get((thing, ordinal), 0) | 1 << slot
        record.rows_seen = len(self._rows)
        return record

    def passing(self, tests: Tests, rows: int) -> int:
        for test in tests:
            rows &= self.where.get(test, 0)
        return rows

    def matching(self, genes: Genes, record: Record) -> int:
        rows = self.passing(genes.tests, record.possible)
        for exception in genes.exceptions:
            rows &= ~self.passing(exception, rows)
        return rows

    def explained(self, record: Record, rows: int) -> int:
        """The changes that the result accounts for in these rows."""
        capacity, found = self._evidence.capacity, 0
        for (thing, ordinal), slots in record.links.items():
            found |= (rows >> thing * capacity & slots) << ordinal * capacity
        return found

    def explaining(self, record: Record, changed: int) -> int:
        """The rows in which the result accounts for any of these changes."""
        capacity, found = self._evidence.capacity, 0
        for (thing, ordinal), slots in record.links.items():
            found |= (changed >> ordinal * capacity & slots) << thing * capacity
        return found


class Evidence:
    """`movable` is the learner's growing set of colours that are not always in the same cells."""

    def __init__(self, layout: Layout, capacity: int, movable: set[int], allowed: Callable[[Subject], bool]) -> None:
        self.layout, self.capacity, self.allowed = layout, capacity, allowed
        self._movable = movable
        self._features = [index for index in range(layout.feature_count) if allowed(~index)]
        self._offsets = [offset for offset in layout.distances if offset]
        self.replace([])

    def replace(self, samples: list[Sample]) -> None:
        self.samples: list[Sample] = []
        self.changes: list[dict[Subject, list[Variable]]] = []
        self._idle = 0
        """The slots in which nothing changed."""
        self.moves: list[dict[int, int]] = []
        self.changes_of: dict[Subject, int] = {}
        self.outcomes: dict[State, list[State]] = {}
        self._rows: dict[int, Rows] = {}
        self._movable_known = len(self._movable)
        for sample in samples:
            self.add(sample)

    def add(self, sample: Sample) -> None:
        found = changes(sample.before, sample.after)
        for subject, variables in found.items():
            for ordinal in range(len(variables)):
                bit = 1 << ordinal * self.capacity + len(self.samples)
                self.changes_of[subject] = self.changes_of.get(subject, 0) | bit
        self._idle |= (not found) << len(self.samples)
        self.samples.append(sample)
        self.changes.append(found)
        self.moves.append(movements(sample.before, sample.after, found, self.layout.width))
        self.outcomes.setdefault(sample.before, []).append(sample.after)

    def rows(self, anchor: int) -> Rows:
        if self._movable_known != len(self._movable):
            self._rows, self._movable_known = {}, len(self._movable)
        rows = self._rows.get(anchor) or self._rows.setdefault(anchor, Rows(self, anchor))
        rows.catch_up()
        return rows

    def facts(self, state: State, anchor: int, place: int) -> list[Test]:
        """Every test that this state passes, seen from this place."""
        cells, features = state
        found = [(kinds.FEATURE, index, features[index]) for index in self._features]
        for colour in sorted(filter(self.allowed, self._movable)):
            found.append((kinds.COUNT, colour, read(self.layout, state, place, kinds.COUNT, colour)))
            cell = cells.find(colour)
            while cell >= 0:
                found.append((kinds.CELL, cell, colour))
                cell = cells.find(colour, cell + 1)
        if anchor:
            found += [(kinds.NEAR, offset, cells[place + offset]) for offset in self._offsets]
            found += [(k, 0, read(self.layout, state, place, k, 0)) for k in (kinds.PLACE, kinds.ROW, kinds.COLUMN)]
        return found

    def guard(self) -> Test | None:
        """The feature value under which the action has mostly done nothing, and has never done anything.

        It is presumed to hold back every rule of the action.
        """
        if self.layout.grids:
            return None
        where = self.rows(NO_ANCHOR).where.items()
        count, test = max(
            ((rows.bit_count(), test) for test, rows in where if not rows & ~self._idle), default=(0, None)
        )
        return test if 2 * count > max(self._idle.bit_count(), 2) else None

    def is_movement(self, slot: int, variable: Variable) -> bool:
        """Whether a thing has moved into this cell, or out of it. That must be told as a move, and no other way."""
        moves = self.moves[slot]
        return variable in moves.values() or (variable in moves and not self.samples[slot].after[0][variable])

    def descriptions(self, subject: Subject, change: int) -> Iterator[tuple[int, Result]]:
        """Each anchor and result by which a change could be told. Evolution finds which one generalises."""
        ordinal, slot = divmod(change, self.capacity)
        (before, after, _), variable = self.samples[slot], self.changes[slot][subject][ordinal]
        cells = before[0]
        if variable < 0:
            old, new = before[1][~variable], after[1][~variable]
            results = [Result(kinds.SET, ~variable, new, subject)]
            if self.layout.feature_sizes[~variable] > 3:
                results.append(Result(kinds.ADD, ~variable, new - old, subject))
            anchors = [colour for colour in sorted(self._movable) if self.allowed(colour) and places(cells, colour)]
            if ~variable < self.layout.feature_count or not anchors:
                anchors.append(NO_ANCHOR)
            yield from ((anchor, result) for anchor in anchors for result in results)
            return
        colour = after[0][variable]
        for source, arrival in self.moves[slot].items():
            if variable in (source, arrival) and cells[source] == subject:
                if arrival - source in self.layout.distances:
                    yield subject, Result(kinds.MOVE, arrival - source, subject, subject)
                yield subject, Result(kinds.JUMP, arrival, subject, subject)
        if self.is_movement(slot, variable):
            return
        for offset in self.layout.distances:
            anchor = cells[variable - offset]
            if variable - offset in places(cells, anchor) and anchor not in (BACKGROUND, OUTSIDE):
                yield anchor, Result(kinds.PAINT_NEAR, offset, colour, subject)
        yield NO_ANCHOR, Result(kinds.PAINT, variable, colour, subject)
