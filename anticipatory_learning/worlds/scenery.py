"""All that differs from one simulated rig to another: the camera, the light, the colours, and the arm's faults."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Colour = tuple[float, float, float]
BLOCKS = {"blue": (0.1, 0.25, 0.85), "green": (0.1, 0.6, 0.2), "yellow": (0.95, 0.8, 0.1), "purple": (0.45, 0.15, 0.7)}
_RED, _PINK = (0.85, 0.1, 0.08), (0.95, 0.15, 0.6)
TAPES = {"red": _RED, "pink": _PINK} | BLOCKS
_ARMS = ((0.2, 0.2, 0.22), (0.92, 0.92, 0.9), (0.5, 0.5, 0.52), (0.95, 0.45, 0.1))
_TABLES = ((0.86, 0.84, 0.79), (0.8, 0.66, 0.48), (0.6, 0.36, 0.22), (0.45, 0.47, 0.5), (0.62, 0.72, 0.68))
TEXTURE_SIZE = 256


class Scenery(NamedTuple):
    """Angles are in degrees. The azimuth is 0 for a camera that faces the arm."""

    tilt: float
    distance: float
    azimuth: float = 0.0
    roll: float = 0.0
    aim: tuple[float, float] = (0.0, 0.0)
    light_from: tuple[float, float] = (0.2, -0.4)
    lamp: Colour = (0.5, 0.5, 0.47)
    ambient: float = 0.42
    flicker: float = 0.0
    """How much the light wanders, and how deep a lamp's bands are."""
    table: Colour = _TABLES[0]
    texture: str = ""
    arm: Colour = _ARMS[0]
    marker: Colour = _RED
    tape_shift: float = 0.0
    blocks: tuple[str, ...] = ("blue",)
    carelessness: float = 0.0
    """How far a block may be put from the middle of its cell (cells), and from square (rad)."""
    table_offset: float = 0.0
    backlash: float = 0.0
    missed_grips: float = 0.0


def random_scenery(seed: int) -> Scenery:
    random = np.random.default_rng([seed, 1])
    uniform, bearing, warmth = random.uniform, random.uniform(0, math.tau), random.uniform(-0.22, 0.22)
    arm, table = _ARMS[random.integers(len(_ARMS))], _TABLES[random.integers(len(_TABLES))]
    marker = _PINK if arm == _ARMS[-1] or random.random() < 0.2 else _RED
    power, slant = uniform(0.3, 0.65), uniform(0.1, 0.9)
    return Scenery(
        tilt=uniform(20, 50),
        distance=uniform(0.75, 0.9),
        azimuth=uniform(-90, 90),  # from further back, the arm hides its own hand
        roll=uniform(-180, 180),
        aim=(uniform(-0.015, 0.015), uniform(-0.015, 0.015)),
        light_from=(slant * math.cos(bearing), slant * math.sin(bearing)),
        lamp=(power * (1 + warmth), power, power * (1 - warmth)),
        ambient=uniform(0.25, 0.45),
        flicker=uniform(0, 0.12),
        table=table,
        texture=str(random.choice(["grain", "speckle", "checks", "stains"])),
        arm=arm,
        marker=marker,
        tape_shift=uniform(-0.003, 0.003),
        blocks=tuple(map(str, random.permutation(list(BLOCKS))[: random.integers(1, 4)])),
        carelessness=0.14,
        table_offset=uniform(-0.01, 0.01),
        backlash=uniform(0.1, 0.5),
        missed_grips=uniform(0.03, 0.12),
    )


def table_texture(scenery: Scenery, random: np.random.Generator) -> NDArray[np.uint8]:
    """RGB, and seamless."""

    def noise(across: float, down: float) -> NDArray[np.float64]:
        frequencies = np.fft.fftfreq(TEXTURE_SIZE)
        blur = np.exp(-np.add.outer((frequencies * down) ** 2, (frequencies * across) ** 2))
        field = np.fft.ifft2(np.fft.fft2(random.normal(size=blur.shape)) * blur).real
        return np.asarray(field / field.std())

    stripes = np.arange(TEXTURE_SIZE) // 16 % 2
    pattern = {
        "grain": 0.1 * noise(120, 5) + 0.05 * noise(200, 60),
        "speckle": 0.12 * noise(4, 4),
        "checks": 0.14 * (np.add.outer(stripes, stripes) - 1),
        "stains": -0.18 * np.maximum(noise(45, 45), 0),
    }[scenery.texture]
    depth = np.array([0.8, 1, 1.3]) if scenery.texture in ("grain", "stains") else np.ones(3)  # darker is browner
    shaded = 255 * np.multiply(scenery.table, np.exp(pattern[..., np.newaxis] * depth))
    return np.asarray(shaded.clip(0, 255), dtype=np.uint8)
