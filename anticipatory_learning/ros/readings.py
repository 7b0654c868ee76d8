"""From messages to plain data. It imports no ROS, so it serves for those in a bag too."""

from array import array
from typing import Any

import numpy as np

from anticipatory_learning.errors import InputError
from anticipatory_learning.percept import Experience, Feature, Percept
from anticipatory_learning.sample import Place, Sample

_LARGEST = 1e9


def nanoseconds(stamp: Any) -> int:
    return int(stamp.sec * 10**9 + stamp.nanosec)


def seconds(stamp: Any) -> float:
    return nanoseconds(stamp) / 10**9


def percept_of(message: Any) -> Percept:
    features = tuple(
        map(Feature, message.feature_names, *(map(int, own) for own in (message.feature_sizes, message.features)))
    )
    if (
        not 0 < len(message.cells) == message.rows * message.columns
        or max(message.cells) >= len(message.colours)
        or len(features) != len(message.features)
        or any(feature.value >= feature.size for feature in features)
        or not np.isfinite(message.off_centre).all()
    ):
        raise InputError(
            "A percept needs rows x columns cells, a name for each colour, and a name and size for each feature."
        )
    x, y = message.off_centre.tolist()
    cells, colours = bytes(message.cells), tuple(message.colours)
    return Percept(
        message.rows,
        message.columns,
        cells,
        colours,
        features,
        bytes(message.seen),
        seconds(message.header.stamp),
        (x, y),
    )


def experience_of(message: Any) -> Experience:
    before, after = percept_of(message.before), percept_of(message.after)
    return Experience(
        before, message.action, after, message.completed, message.pain, message.pain_cause, message.number
    )


def sample_of(message: Any, senses: int) -> Sample:
    def read(name: str) -> object:
        return tuple(value.tolist()) if isinstance(value := getattr(message, name), array | np.ndarray) else value

    place = Place._make(map(read, Place._fields))
    sample = Sample._make(place if name == "place" else read(name) for name in Sample._fields)
    numbers = *sample.before, *sample.action, *sample.after, *sample.ages, *place[:3], *place.contacts
    lengths = len(sample.before), len(sample.after), len(sample.action), len(sample.ages)
    if lengths != (senses, senses, 3, len(sample.things)):
        raise InputError(f"It must have {senses} senses, 3 parts to its action, and an age for each thing.")
    if not all(abs(number) < _LARGEST for number in (*numbers, sample.pain, sample.satisfaction)):
        raise InputError("Its numbers must be finite.")
    return sample
