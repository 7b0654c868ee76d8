"""The mask by which users say which senses an action's rules may read and foresee."""

from collections.abc import Collection, Mapping
from typing import Any

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.state import Subject

Mask = Mapping[int, Collection[Any]]


def barred_subjects(layout: Layout, mask: Mask, actions: range) -> list[frozenset[Subject]]:
    """For each action. A sense is a Dict key, a feature's index, or "key[index]". Pain is never masked."""
    subjects: dict[str, set[Subject]] = {}
    for sense in layout.senses:
        if sense.is_grid:
            subjects[sense.name or "grid"] = set(range(sense.first_colour + 1, sense.first_colour + sense.colours))
            continue
        subjects[sense.name or "features"] = {~(sense.first + index) for index in range(sense.sizes.size)}
        for index in range(sense.sizes.size) if sense.sizes.ndim else ():
            subjects[f"{sense.name}[{index}]" if sense.name else str(index)] = {~(sense.first + index)}
    everything = frozenset().union(*subjects.values())
    barred = [frozenset[Subject]()] * len(actions)
    for action, senses in mask.items():
        if action not in actions or isinstance(senses, str):
            raise InputError(f"mask must map actions from {actions.start} to {actions[-1]} to lists of senses.")
        for sense_name in map(str, senses):
            if sense_name not in subjects:
                raise unknown("sense", sense_name, subjects)
        barred[actions.index(action)] = everything.difference(*(subjects[str(name)] for name in senses))
    return barred
