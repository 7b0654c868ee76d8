"""A humanoid of 16 joints in a square pit."""

import math
from typing import Any

import numpy as np

from anticipatory_learning.checks import checked
from anticipatory_learning.errors import InputError
from anticipatory_learning.worlds.physics import Array, PhysicalBody, scene

_HALF_WIDTH, _CLEAR, _GROUND = 1.0, 0.3, 20.0  # m
_DEFAULTS = """<joint damping="1" armature="0.02"/><position kp="120" kv="6" forcerange="-70 70" inheritrange="1"/>
  <geom type="capsule" density="800" contype="1" conaffinity="0" rgba="0.85 0.55 0.25 1"/>"""
_LIMBS = ("hip_swing", "hip_spread", "knee", "ankle", "shoulder_swing", "shoulder_spread", "elbow")
_JOINTS = ["waist_bend", "waist_twist", *(f"{side}_{joint}" for side in ("left", "right") for joint in _LIMBS)]


def _leg(side: str, y: int) -> str:
    return f"""<body pos="0 {0.09 * y} -0.04">
      <joint name="{side}_hip_swing" axis="0 -1 0" range="-30 110"/>
      <joint name="{side}_hip_spread" axis="{y} 0 0" range="-15 50"/>
      <geom fromto="0 0 0 0 0 -0.32" size="0.055"/>
      <body pos="0 0 -0.34"><joint name="{side}_knee" axis="0 1 0" range="0 140"/>
        <geom fromto="0 0 0 0 0 -0.3" size="0.045"/>
        <body pos="0 0 -0.33"><joint name="{side}_ankle" axis="0 1 0" range="-40 40"/>
          <geom fromto="-0.04 0 -0.02 0.13 0 -0.02" size="0.035"/></body></body></body>"""


def _arm(side: str, y: int) -> str:
    return f"""<body pos="0 {0.19 * y} 0.3">
      <joint name="{side}_shoulder_swing" axis="0 -1 0" range="-50 160"/>
      <joint name="{side}_shoulder_spread" axis="{y} 0 0" range="0 120"/>
      <geom fromto="0 0 0 0 0 -0.24" size="0.04"/>
      <body pos="0 0 -0.26"><joint name="{side}_elbow" axis="0 -1 0" range="0 140"/>
        <geom fromto="0 0 0 0 0 -0.27" size="0.035"/></body></body>"""


_BODY = f"""<body name="pelvis" pos="0 0 0.78"><freejoint/>
  <geom fromto="0 -0.07 0 0 0.07 0" size="0.09"/>{_leg("left", 1)}{_leg("right", -1)}
  <body pos="0 0 0.1">
    <joint name="waist_bend" axis="0 1 0" range="-30 70"/><joint name="waist_twist" axis="0 0 1" range="-45 45"/>
    <geom fromto="0 0 0.08 0 0 0.22" size="0.11"/><geom type="sphere" pos="0 0 0.44" size="0.09"/>
    {_arm("left", 1)}{_arm("right", -1)}
  </body></body>
  <camera name="watching" mode="targetbodycom" target="pelvis" pos="2.2 -2.2 3.2"/>"""


def _banks(depth: float) -> str:
    middle, sizes = _HALF_WIDTH + _GROUND, f"{_GROUND} {_GROUND} {depth}"
    places = ((middle, 0), (-middle, 0), (0, middle), (0, -middle)) if depth else ()
    look = 'conaffinity="1" rgba="0.45 0.55 0.4 1"'
    return "".join(f'<geom type="box" pos="{x} {y} 0" size="{sizes}" {look}/>' for x, y in places)


class Humanoid(PhysicalBody):
    """It senses only its joints' angles. An episode ends when it is out of the pit, which is `depth` metres deep.

    The reward is how far its middle is from the pit's, and how high. The situation is the way outwards and the
    way up, both as the pelvis lies, and that distance.
    """

    def __init__(self, depth: float = 0.3, render_mode: str | None = None) -> None:
        if not 0 <= checked("depth", depth, 1)[0] <= 2:
            raise InputError(f"depth is {depth}, but must be from 0, for flat ground, to 2 m.")
        servos = "".join(f'<position joint="{name}"/>' for name in _JOINTS)
        super().__init__(scene(_banks(depth) + _BODY, servos, 0.008, _DEFAULTS), 0.02, render_mode)
        self._depth = float(depth)

    def sensors(self) -> Array:
        return np.asarray((self.data.actuator_length - self._middle) / self._reach)

    def judge(self) -> tuple[float, bool, dict[str, Any]]:
        (x, y, height), axes = self.data.subtree_com[1].tolist(), self.data.xmat[1].reshape(3, 3)
        distance = max(abs(x), abs(y))
        outwards = math.copysign(1, x) * axes[0] if abs(x) > abs(y) else math.copysign(1, y) * axes[1]
        out = bool(self._depth) and distance > _HALF_WIDTH + _CLEAR
        situation = np.array([*outwards, *axes[2], distance])
        return distance + height, out, {"position": np.array([x, y]), "out": out, "situation": situation}
