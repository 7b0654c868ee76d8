"""Between what teaching has found and the parameters that keep it."""

from collections.abc import Sequence
from itertools import batched
from typing import Any

from anticipatory_learning.vision.light import tone_of
from anticipatory_learning.vision.palette import Look, Looks
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.vision.teaching import rgb_of


def looks_of(settings: VisionSettings) -> Looks | None:
    things = dict(zip(settings.colours, map(Look, _threes(settings.shades), settings.areas)))
    return Looks(things, _threes(settings.table_shades), _threes(settings.arm_shades)) if things else None


def parameters_of(looks: Looks) -> dict[str, Any]:
    return {
        "colours": list(looks.things),
        "shades": [part for look in looks.things.values() for part in look.rgb],
        "areas": [look.area for look in looks.things.values()],
        "table_shades": [part for rgb in looks.table for part in rgb],
        "arm_shades": [part for rgb in looks.arm for part in rgb],
    }


def _threes(values: Sequence[float]) -> list[tuple[float, ...]]:
    return list(batched(values, 3))


def with_known(new: Looks, known: Looks | None) -> Looks:
    """Both lessons together, in the light of the known one."""
    if not known:
        return new
    change = tone_of(known.table[0][::-1]) - tone_of(new.table[0][::-1])
    relit = {name: look._replace(rgb=rgb_of(tone_of(look.rgb[::-1]) + change)) for name, look in new.things.items()}
    return known._replace(things={**known.things, **relit})
