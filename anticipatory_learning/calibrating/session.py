"""One calibration from start to finish, on a real rig or a simulated one."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Protocol

import cv2
import numpy as np

from anticipatory_learning.acting.arm_moves import ArmMoves
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.calibrating.guarded_arm import Blocked, GuardedArm, Wiring
from anticipatory_learning.calibrating.procedure import Procedure
from anticipatory_learning.devices.settings import ArmSettings, MotionSettings
from anticipatory_learning.errors import DeviceError, InputError
from anticipatory_learning.safety.settings import SafetySettings
from anticipatory_learning.table import Table
from anticipatory_learning.vision.frames import Frame, Picture, Pixel
from anticipatory_learning.vision.teaching import checked_points

_SLOW, _GENTLE = 0.6, 0.4  # rad/s; of full drive
_LATENCY, _PATIENCE = 0.25, 10.0  # s
_WIDEST = 800  # pixels


class Bench(Protocol):
    wiring: Wiring

    def picture(self, since: float) -> Picture | None:
        """The newest, if it came after this time. It must not block."""


def calibrate(
    bench: Bench,
    values: Mapping[str, Any],
    pointed: Mapping[str, Sequence[Pixel]] | None = None,
    say: Callable[[str], None] = lambda _: None,
    show: Callable[[Picture], None] | None = None,
) -> dict[str, Any]:
    """The parameters that describe the rig, given those that the user has set. The arm ends up parked if it can be."""
    settings, motion, table = ArmSettings.pick(values), MotionSettings.pick(values), Table.pick(values)
    ArmMoves(table, motion, ExecutorSettings.pick(values))  # a grid out of reach is refused before anything moves
    settings = replace(settings, confirmed=True, output=min(settings.output, _GENTLE))
    limits = SafetySettings.pick(values)
    arm = GuardedArm(bench.wiring, settings, replace(motion, joint_speed=min(motion.joint_speed, _SLOW)), limits)
    arm.assume(settings.joint_directions, table, table.table_height)
    if (degrees := arm.motors.temperature.max()) > limits.resume_temperature:  # it could not park for a rest yet
        raise DeviceError(f"A servo is at {degrees:.0f} C: let it cool to {limits.resume_temperature:.0f} C first.")

    def whole_picture() -> Picture:
        since = arm.motors.time + _LATENCY
        while (picture := bench.picture(since)) is None:
            if arm.tick().time > since + _PATIENCE:
                raise DeviceError("No pictures come: give --camera, or start a driver that publishes image_raw.")
        if show:
            show(picture)
        return picture

    def look() -> Picture:
        return np.asarray(cv2.resize(whole_picture(), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))

    size = Frame(whole_picture()).size
    zoom = min(_WIDEST / max(size), 1)
    points = {
        name: [(x * zoom, y * zoom) for x, y in spots] for name, spots in checked_points(pointed or {}, size).items()
    }
    procedure = Procedure(arm, look, table, ExecutorSettings.pick(values), say)
    try:
        try:
            found = procedure.run(settings.joint_directions, points)
        except Blocked:
            raise
        except (InputError, DeviceError):
            with suppress(InputError, DeviceError):  # the first trouble is the one to report
                say(procedure.retire())
            raise
        say(procedure.retire())
    finally:
        if arm.arm.powered:
            arm.arm.hold()
            say("The arm holds at reduced output: support it and switch it off.")
        arm.leave()
    corners = (np.array(found["corners"]) + 0.5) / zoom - 0.5
    return found | {"corners": corners.round(2).tolist(), "picture_size": list(size)}
