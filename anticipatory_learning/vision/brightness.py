"""Where a forward-looking camera's picture is brightest."""

import numpy as np

from anticipatory_learning.vision.frames import Frame

_ACROSS, _STANDS_OUT = 64, 60  # pixels; grey levels above the median


def light_of(frame: Frame) -> tuple[float, float]:
    """How much of the picture shines (0 to 1), and how far to the left (-1 to 1)."""
    step = max(frame.size[0] // _ACROSS, 1)
    grey = frame.bgr()[::step, ::step].mean(axis=2)
    columns = (grey > np.median(grey) + _STANDS_OUT).mean(axis=0)
    if not columns.any():
        return 0.0, 0.0
    return float(np.sqrt(columns.mean())), float(np.average(np.linspace(1, -1, len(columns)), weights=columns))
