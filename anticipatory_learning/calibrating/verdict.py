"""Whether a camera's view will do."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from anticipatory_learning.calibrating.camera_fit import Camera
from anticipatory_learning.calibrating.marker import Snapshot
from anticipatory_learning.devices import so101
from anticipatory_learning.errors import InputError
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.vision.frames import Picture
from anticipatory_learning.vision.grid import GridVision
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.vision.tracking import nearest_cell

ADVICE = "It works best facing the arm across the grid, about 0.7 m away and 30 to 45 degrees from vertical."
_STEEPEST, _FLATTEST = 12, 58  # degrees from vertical
_FEWEST_PIXELS = 14  # along a cell's side
_WELL_SEEN, _KNOCK_TOLERANCE, _LEAST_SEEN, _MOST_GHOSTS = 0.16, 0.28, 0.2, 0.15  # cells, cells, and shares of the grid


def check_view(camera: Camera, table: Table) -> None:
    middles = np.array([(*table.point(*cell), table.table_height + table.block_size / 2) for cell in table.cells()])
    pixels, tilt = camera.project(middles), camera.tilt(middles.mean(axis=0))
    side = np.linalg.norm(camera.project(middles + np.array([0, table.cell_size, 0])) - pixels, axis=1).min()
    if not _STEEPEST <= tilt <= _FLATTEST:
        raise InputError(
            f"The camera is {tilt:.0f} degrees from vertical, from where blocks are hidden: move it. {ADVICE}"
        )
    outside = np.concatenate([(pixels < side / 5).any(axis=0), (pixels > np.array(camera.size) - side / 5).any(axis=0)])
    if outside.any():
        edges = " and ".join(edge for edge, past in zip(("left", "top", "right", "bottom"), outside) if past)
        raise InputError(f"The grid runs off the {edges} of the picture: turn the camera that way, or move it back.")
    if side < _FEWEST_PIXELS:
        raise InputError(f"A cell is only {side:.0f} pixels wide: bring the camera closer, or raise its resolution.")


def judge_sweep(
    found: Mapping[str, Any], camera: Camera, table: Table, sweep: Mapping[Cell, Snapshot], empty: Picture
) -> dict[str, Any]:
    """Puts the pictures of the hand in every cell through vision, and returns the parameters of its marker."""
    tape = np.mean(
        [so101.on_the_finger(shot.angles, camera.tape) - (*table.point(*c), 0) for c, shot in sweep.items()], axis=0
    )
    height = min(max(tape[2] - table.table_height - table.hover_height, 0), 0.1)
    marker = {"marker_height": round(float(height), 4), "marker_offset": tape[:2].tolist()}
    settings, errors, ghosts = VisionSettings.pick({**found, **marker}), {}, []
    (vision := GridVision.of_rig(settings, table)).perceive(empty)
    blocks = list(vision.resting.values())
    for cell, shot in sweep.items():
        (vision := GridVision.of_rig(settings, table)).perceive(shot.picture)
        if vision.sight and vision.sight.marker and nearest_cell(vision.sight.marker) == cell:
            errors[cell] = np.subtract(vision.sight.marker, cell)
        strays = [b for b in vision.resting.values() if all(math.dist(b.place, block.place) > 0.7 for block in blocks)]
        ghosts += [vision.colours[stray.colour] for stray in strays[:1]]
    if len(ghosts) > _MOST_GHOSTS * len(sweep):
        raise InputError(
            f"Part of the arm looks like the {max(ghosts, key=ghosts.count)} block: use a block of another colour."
        )
    usual = np.median(list(errors.values()) or [np.zeros(2)], axis=0)
    seen = {cell for cell, error in errors.items() if np.linalg.norm(error - usual) < _WELL_SEEN}
    if len(seen) < _LEAST_SEEN * len(sweep):
        raise InputError(
            f"The hand hides its marker in {len(sweep) - len(seen)} of {len(sweep)} cells: move the camera. {ADVICE}"
        )
    return marker | {
        "marker_offset": (tape[:2] + usual[::-1] * table.cell_size).round(4).tolist(),
        "blind_cells": [along for cell in sorted(sweep.keys() - seen) for along in cell],
        "knock_tolerance": _KNOCK_TOLERANCE,
    }
