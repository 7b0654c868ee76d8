"""A barrel that can roll only by sliding two masses about inside itself."""

import math
from typing import Any

import numpy as np

from anticipatory_learning.checks import checked
from anticipatory_learning.worlds.physics import Array, PhysicalBody, scene

RADIUS = 0.5
_MASS = """<body><joint name="{0}" type="slide" axis="{1}" range="-0.39 0.39"/>
  <geom type="sphere" size="0.1" mass="1" contype="0" conaffinity="0" rgba="{2} 1"/></body>"""
# It is held to its plane, so that it cannot wander off sideways.
_BARREL = f"""<body pos="0 0 {RADIUS}">
  <camera name="watching" mode="trackcom" pos="0 -4 1" xyaxes="1 0 0 0 0.25 1"/>
  <joint name="along" type="slide" axis="1 0 0"/><joint name="up" type="slide" axis="0 0 1"/>
  <joint name="roll" axis="0 1 0" damping="0.05"/>
  <geom type="cylinder" fromto="0 -0.5 0 0 0.5 0" size="{RADIUS}" mass="1" rgba="0.3 0.5 0.8 0.35"/>
  {_MASS.format("first", "1 0 0", "0.9 0.4 0.1")}{_MASS.format("second", "0 0 1", "0.1 0.6 0.4")}
</body>"""
_SERVOS = "".join(f'<position joint="{name}" kp="200" kv="20" ctrlrange="-0.3 0.3"/>' for name in ("first", "second"))


class Barrel(PhysicalBody):
    """Each sensor is the slope of one slider. The reward falls with the distance to `place` (m).

    The situation is the way to that place, the speed, and the two slopes.
    """

    def __init__(self, place: float = 0.0, render_mode: str | None = None) -> None:
        super().__init__(scene(_BARREL, _SERVOS, 0.01), 0.02, render_mode)
        self.place = float(checked("place", place, 1)[0])

    def sensors(self) -> Array:
        angle = self.data.qpos[2]
        return np.array([-math.sin(angle), math.cos(angle)])

    def judge(self) -> tuple[float, bool, dict[str, Any]]:
        (position, _, angle), speed = self.data.qpos[:3].tolist(), float(self.data.qvel[0])
        way = self.place - position
        situation = np.array([way, speed, *self.sensors()])
        return -abs(way), False, {"position": position, "angle": angle, "speed": speed, "situation": situation}
