"""The whole calibration, step by step."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from anticipatory_learning.acting.arm_moves import ArmMoves
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.calibrating import feeling
from anticipatory_learning.calibrating.camera_fit import Camera
from anticipatory_learning.calibrating.guarded_arm import GuardedArm
from anticipatory_learning.calibrating.marker import Marker, Snapshot, Spotter, find_marker
from anticipatory_learning.calibrating.survey import Survey, geometry
from anticipatory_learning.calibrating.trial_grip import TrialGrip
from anticipatory_learning.calibrating.verdict import ADVICE, check_view, judge_sweep
from anticipatory_learning.devices import paths, so101
from anticipatory_learning.devices.so101 import GRIPPER, PAN, ROLL, WRIST, Vector
from anticipatory_learning.errors import DeviceError, InputError
from anticipatory_learning.table import Cell, Table
from anticipatory_learning.vision.frames import Picture, Pixel
from anticipatory_learning.vision.stored_looks import parameters_of

# Where in the grid (from -1 to 1, forwards and left), how far above hover height (m), and the hand's tilt and roll.
_TOUR = [
    (0, 0, 0.08, 0.5, 1.57), (-0.7, -0.7, 0.04, 0.1, 0.8), (0, -0.9, 0.04, 0.2, 0.0), (0.8, -0.7, 0.04, 0.6, -0.8),
    (0.5, -0.3, 0.09, 0.8, 1.57), (0.8, 0, 0.04, 0.4, 2.4), (0.8, 0.7, 0.04, 0.7, 1.57), (0.4, 0.4, 0.09, 0.9, 0.6),
    (0, 0.9, 0.04, 0.2, -0.5), (-0.7, 0.7, 0.04, 0.1, -1.4), (-0.3, 0.3, 0.07, 0.5, -1.0), (-0.6, 0, 0.04, 0.0, 0.0),
    (-0.3, -0.4, 0.07, 0.5, 1.0), (0.2, -0.5, 0.04, 0.9, 2.2), (0.3, 0, 0.04, 0.2, 1.2), (0, 0.5, 0.04, 0.7, 0.3),
    (-0.2, 0, 0.04, 1.0, -0.6), (0.1, 0, 0.06, 0.3, -1.57),
]  # fmt: skip
_HIGHEST_TABLE = 0.1


class Procedure:
    """`look` returns a picture taken after it was called, keeping the arm ticking. `say` is told each step."""

    def __init__(
        self,
        arm: GuardedArm,
        look: Callable[[], Picture],
        table: Table,
        acting: ExecutorSettings,
        say: Callable[[str], None],
    ) -> None:
        self._arm, self._look, self._table, self._acting, self._say = arm, look, table, acting, say
        self._last_shot: Snapshot | None = None
        self._first_pose = arm.motors.position * arm.directions
        self._directions_known, self._found_limp = False, not arm.arm.powered

    def run(self, directions: Sequence[int], pointed: Mapping[str, Sequence[Pixel]]) -> dict[str, Any]:
        """The parameters that describe the rig. Blocks that are `pointed` at need not be found."""
        arm = self._arm
        self._say("Reaching out, to feel which way the joints turn")
        arm.assume(directions, self._table, -math.inf)
        feeling.reach_out(arm)
        arm.assume(feeling.directions_by_weight(arm), self._table, self._table.table_height)
        self._say("Showing the marker to the camera")
        marker, spotter = self._find_marker()
        self._say("Looking for blocks")
        empty = self._look_past_the_arm(marker.fit.camera)
        check_view(marker.fit.camera, self._table)
        blocks = Survey(marker.fit.camera, self._table, empty).blocks(pointed)
        if not blocks:
            raise InputError(
                f"The camera sees no block: put a brightly coloured one on the grid, in its view. {ADVICE}"
            )
        self._say("Feeling for the table")
        self._feel_table(marker.fit.camera, [pixel for pixels in blocks.values() for pixel in pixels])
        self._say("Visiting every cell")
        sweep = self._sweep()
        spots = {cell: spotter.spots(shot.picture, [marker.hue]).get(marker.hue) for cell, shot in sweep.items()}
        marked = [(sweep[cell].picture, spot[0]) for cell, spot in spots.items() if spot]
        looks, name = Survey(marker.fit.camera, self._table, empty).looks(blocks, marked or self._marked)
        found = parameters_of(looks) | {"marker_colour": name}
        self._say("Trying a grip")
        trial = TrialGrip(arm, self._table, self._acting, found, lambda: self._look_past_the_arm(marker.fit.camera))
        camera = trial.corrected(marker.fit.camera, empty)
        found |= geometry(camera, self._table)
        found |= judge_sweep(found, camera, self._table, sweep, empty)
        height = {"table_height": self._table.table_height, "joint_directions": arm.directions, "confirmed": True}
        return height | found

    def retire(self) -> str:
        """Parks. While it is unknown which way the joints turn, the only safe place is where the arm was found."""
        arm = self._arm
        if self._directions_known:
            return "Not parked" if arm.park() else "Parked"
        arm.assume(arm.directions, self._table, -math.inf)
        first = np.clip(self._first_pose * arm.directions, so101.LOW, so101.HIGH)
        first[GRIPPER] = arm.arm.goal[GRIPPER]
        feeling.reach_out(arm)
        arm.move([feeling.half_raised(first), first])
        if self._found_limp:  # or else it was found in mid-air
            arm.arm.relax()
        return "Back where it was found"

    def _find_marker(self) -> tuple[Marker, Spotter]:
        arm, table, snapshots = self._arm, self._table, []
        half = np.array([table.rows - 1, table.columns - 1]) * table.cell_size / 2
        for forward, left, rise, tilt, roll in _TOUR:
            place = table.centre + np.maximum(half, 0.07) * (forward, left)
            target = np.array([*place, table.table_height + table.hover_height + rise])
            start = paths.with_joint(paths.with_joint(paths.HAND_DOWN, ROLL, roll), GRIPPER, arm.motion.jaw_opening)
            if (pose := so101.reach(target, tilt, start, square_jaws=False)) is not None:
                arm.move([pose])
                snapshots.append(self._snapshot())
        spotter = Spotter(snapshots)
        if not (marker := find_marker(snapshots, spotter)):
            raise InputError(
                f"The camera cannot follow the marker: check that the tape is bright, and unlike the arm. {ADVICE}"
            )
        arm.assume([int(sign) for sign in marker.flips * arm.directions], table, table.table_height)
        self._directions_known = True
        pictures = {tuple(shot.angles * marker.flips): shot.picture for shot in snapshots}
        self._marked = [(pictures[tuple(seen.angles)], seen.pixel) for seen in marker.sightings]
        return marker, spotter

    def _snapshot(self) -> Snapshot:
        picture, last = self._look(), self._last_shot
        shot = self._last_shot = Snapshot(self._arm.motors.position, picture)
        if last and np.array_equal(picture, last.picture):
            raise DeviceError("The camera's picture has frozen: restart its driver, or plug it in again.")
        return shot

    def _look_past_the_arm(self, camera: Camera) -> Picture:
        aside = paths.with_joint(paths.parked(self._table, self._arm.motion), WRIST, 0.2)
        aside[PAN] = math.copysign(
            0.9, camera.position[1]
        )  # a positive pan is to the right, away from a camera on the left
        self._arm.move([*paths.rise(self._arm.arm.goal, self._table), aside])
        return self._look()

    def _feel_table(self, camera: Camera, blocks: Sequence[Pixel]) -> None:
        arm, table = self._arm, self._table
        places = [camera.on_plane(pixel, table.table_height + table.block_size / 2)[:2] for pixel in blocks]
        target = np.array([*table.point(*table.roomy_cell(places, 0.07)), table.table_height + 0.06])
        start = paths.with_joint(paths.HAND_DOWN, GRIPPER, arm.motion.jaw_opening)
        above = next(pose for lean in (0, 0.15, 0.3, 0.6) if (pose := so101.reach(target, lean, start)) is not None)
        arm.move(paths.rise(above, table)[::-1])
        # The driver makes up for sag except near the table, where that would press on it.
        arm.assume(arm.directions, replace(table, table_height=_HIGHEST_TABLE), -math.inf)
        height = feeling.table_height(arm, above)
        self._table = table if height is None else replace(table, table_height=round(height, 4))
        arm.assume(arm.directions, self._table, self._table.table_height)
        if height is None:
            raise DeviceError("The finger found no table: the arm must stand on it, or at most 4 cm above it.")

    def _sweep(self) -> dict[Cell, Snapshot]:
        arm, table, sweep = self._arm, self._table, {}
        moves, here = ArmMoves(table, arm.motion, self._acting), None
        for cell in sorted(table.cells(), key=lambda cell: (cell[1], -cell[0] if cell[1] % 2 else cell[0])):
            poses: list[Vector] = moves.step(here, cell, False) if here else moves.home(arm.arm.goal, cell, False)
            arm.move(poses)
            sweep[here := cell] = self._snapshot()
        return sweep
