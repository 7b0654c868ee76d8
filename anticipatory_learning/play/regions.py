"""Cutting a space into regions in which a predictor fares alike."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from anticipatory_learning.play.drives import Record

Array = NDArray[np.float64]
_KEPT, _FEWEST, _REVIEW_EVERY = 150, 6, 12  # samples
_STALENESS = 0.998  # for each sample anywhere, so that a region that is shunned grows doubtful again
_CONVINCING = 24.0  # the squared t of a cut, which is the best of many


class Boxes(NamedTuple):
    """One in each row. Together they fill the space."""

    low: Array
    high: Array

    def holding(self, points: Array) -> NDArray[np.int64]:
        inside = (self.low <= points[:, np.newaxis]) & (points[:, np.newaxis] < self.high)
        return np.asarray(inside.all(axis=2).argmax(axis=1))


class Regions:
    """A region is cut where error or progress differs most between the two sides, until there are `most`."""

    def __init__(self, dimensions: int, most: int) -> None:
        self._most = most
        self.boxes = Boxes(*(np.full((1, dimensions), sign * np.inf) for sign in (-1, 1)))
        self.records = np.array([Record()])
        self._samples: list[list[list[float]]] = [[]]  # each is a point and its two errors
        self._news = [0]

    def note(self, point: Array, error: float, earlier_error: float) -> None:
        region = int(self.boxes.holding(point[np.newaxis])[0])
        self.records *= _STALENESS
        self.records[region] = Record(*self.records[region]).after(error, earlier_error)
        if len(self.records) < self._most:
            samples = self._samples[region]
            samples.append([*point.tolist(), error, earlier_error])
            del samples[:-_KEPT]
            self._news[region] += 1
            if self._news[region] >= _REVIEW_EVERY:
                self._news[region] = 0
                self._cut(region, np.array(samples))

    def state(self) -> dict[str, Any]:
        return {"boxes": self.boxes, "records": self.records, "samples": self._samples, "news": self._news}

    def restore(self, state: dict[str, Any]) -> None:
        self.records = np.array(state["records"], float).reshape(-1, len(Record()))
        count, dimensions = len(self.records), self.boxes.low.shape[1]
        self.boxes = Boxes(*np.array(state["boxes"], float).reshape(2, count, dimensions))
        self._samples = [np.reshape(state["samples"][i], (-1, dimensions + 2)).tolist() for i in range(count)]
        self._news = [int(state["news"][i]) for i in range(count)]

    def _cut(self, region: int, samples: Array) -> None:
        count, errors = len(samples), samples[:, -2:] + samples[:, -2:].mean() / 20 + 1e-300
        marks = np.column_stack([np.log(errors.sum(axis=1)), np.diff(errors, axis=1)[:, 0] / errors.sum(axis=1)])
        marks = (marks - marks.mean(axis=0)) / (marks.std(axis=0) + 1e-9)
        order = samples[:, :-2].argsort(axis=0, kind="stable")
        places, below = np.take_along_axis(samples[:, :-2], order, axis=0), np.arange(1, count)[:, np.newaxis]
        explained = (marks[order].cumsum(axis=0)[:-1] ** 2).max(axis=2) * count / (below * (count - below))
        explained *= (np.minimum(below, count - below) >= _FEWEST) & (np.diff(places, axis=0) > 0)
        last, axis = np.unravel_index(explained.argmax(), explained.shape)
        if explained[last, axis] * (count + _CONVINCING) <= _CONVINCING * count:
            return
        cut = places[last : last + 2, axis].mean()
        self.boxes = low, high = Boxes(*(np.vstack([ends, ends[region]]) for ends in self.boxes))
        high[region, axis] = low[-1, axis] = cut
        self.records = np.vstack([self.records, Record()])
        self._samples.append([])
        self._news.append(0)
        for part, own in ((region, samples[:, axis] < cut), (-1, samples[:, axis] >= cut)):
            self._samples[part], record = samples[own].tolist(), Record()
            for *_, error, earlier_error in self._samples[part]:
                record = record.after(error, earlier_error)
            self.records[part] = record
