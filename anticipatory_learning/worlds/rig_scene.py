"""The rig as a MuJoCo model: an SO-101 of boxes, a table, blocks, a lamp and a camera."""

from collections.abc import Iterable

from anticipatory_learning.devices import so101
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.rig_settings import FIELD_OF_VIEW, RigSettings
from anticipatory_learning.worlds.scenery import BLOCKS, TEXTURE_SIZE

TIME_STEP = 0.002

Box = tuple[str, tuple[float, float, float], tuple[float, float, float]]
"""A default class, and two opposite corners in millimetres."""

# Each link's mass (kg) and boxes, which enclose the maker's parts.
_BASE: list[Box] = [("printed", (-22, -55, 0), (64, 55, 16)), ("printed", (-27, -24, 16), (50, 24, 66))]
_LINKS: list[tuple[float, list[Box]]] = [
    (0.100, [("printed", (-48, -23, -38), (12, 23, -6)), ("servo", (-43, -20, -64), (-18, 20, -38))]),
    (0.103, [("printed", (-118, -12, -13), (12, 12, 53)), ("servo", (-125, -38, -1), (-100, -12, 38))]),
    (0.104, [("printed", (-100, -12, -12), (12, 12, 52)), ("servo", (-145, -7, -1), (-100, 18, 38))]),
    (0.079, [("printed", (-16, -23, -9), (16, 12, 53)), ("servo", (-12, -62, 8), (12, -23, 53))]),
    (
        0.087,
        [
            ("printed", (-35, -24, -38), (7, 24, 0)),
            ("servo", (7, -19, -35), (30, 20, -11)),
            ("printed", (-31, -10, -69), (-12, 10, -38)),
            ("marker", (-22, -8, -94), (-10, 8, -69)),
            ("pad", (-15.9, -6, -104.4), (-7.9, 6, -94)),
        ],
    ),
    (0.012, [("printed", (-8, -68, 10), (5, 8, 28)), ("pad", (-12.3, -82, 13), (-4, -68, 25))]),
]


def _numbers(values: Iterable[float]) -> str:
    return " ".join(f"{value:.9g}" for value in values)


def _geoms(boxes: list[Box], mass: float) -> str:
    halves = [[(b - a) / 2000 for a, b in zip(low, high)] for _, low, high in boxes]
    density = mass / sum(8 * x * y * z for x, y, z in halves)
    return "".join(
        f'<geom class="{kind}" pos="{_numbers((a + b) / 2000 for a, b in zip(low, high))}" '
        f'size="{_numbers(half)}" density="{density}"/>'
        for (kind, low, high), half in zip(boxes, halves)
    )


def _taped(box: Box, shift: float) -> Box:
    """With the tape's edges that much further up the finger (m)."""
    kind, low, high = box
    low, high = ((x, y, z + 1000 * shift * (z in (-94, -69))) for x, y, z in (low, high))
    return kind, low, high


def _arm(tape_shift: float) -> str:
    bodies = ""
    for joint, (mass, boxes) in reversed(list(zip(so101.JOINTS, _LINKS))):
        tip = f'<site name="tip" pos="{_numbers(so101.TIP_OFFSET)}" group="5"/>' * (joint.name == "wrist_roll")
        bodies = (
            f'<body name="{joint.name}" pos="{_numbers(joint.offset)}" euler="{_numbers(joint.rpy)}">'
            f'<joint class="servo" name="{joint.name}" range="{joint.low} {joint.high}"/>'
            f"{_geoms([_taped(box, tape_shift) for box in boxes], mass)}{tip}{bodies}</body>"
        )
    return f'<body name="base">{_geoms(_BASE, 0.147)}{bodies}</body>'


def scene_xml(settings: RigSettings, table: Table) -> str:
    (camera, axes), scenery = settings.camera_pose(table), settings.scenery
    blocks = "".join(
        f'<body name="{name}"><freejoint/><geom name="{name}" size="{_numbers([table.block_size / 2] * 3)}" '
        f'density="700" rgba="{_numbers(BLOCKS[name])} 1"/></body>'
        for name in scenery.blocks
    )
    surface = 'material="cloth"' if scenery.texture else f'rgba="{_numbers(scenery.table)} 1"'
    light = (*scenery.light_from, 1)
    actuators = "".join(f'<position joint="{name}" kp="0" forcerange="-1 1"/>' for name in so101.NAMES)
    # The elliptic cone, stiff contacts and the no-slip pass keep a block from creeping out of the jaws.
    return f"""
    <mujoco model="eye_hand">
      <compiler angle="radian" eulerseq="XYZ"/>
      <option timestep="{TIME_STEP}" cone="elliptic" impratio="10" noslip_iterations="5" integrator="implicitfast"/>
      <statistic extent="0.6" center="{_numbers(table.centre)} 0"/>
      <visual>
        <global offwidth="{settings.image_width}" offheight="{settings.image_height}"/>
        <quality shadowsize="1024" offsamples="0"/>
        <headlight ambient="{_numbers([scenery.ambient] * 3)}" diffuse="0.1 0.1 0.1" specular="0 0 0"/>
      </visual>
      <default>
        <geom type="box" condim="4" friction="1" solref="0.004 1" solimp="0.95 0.99 0.001"/>
        <default class="arm">
          <geom contype="1" conaffinity="0"/>
          <default class="printed"><geom rgba="{_numbers(scenery.arm)} 1"/></default>
          <default class="pad"><geom rgba="0.14 0.14 0.14 1"/></default>
          <default class="marker"><geom rgba="{_numbers(scenery.marker)} 1"/></default>
          <default class="servo">
            <geom rgba="0.08 0.08 0.08 1"/>
            <joint damping="0.6" frictionloss="0.052" armature="0.028"/>
          </default>
        </default>
      </default>
      <asset>
        <texture name="cloth" type="2d" builtin="flat" width="{TEXTURE_SIZE}" height="{TEXTURE_SIZE}"/>
        <material name="cloth" texture="cloth" texrepeat="5 5" specular="0.1"/>
      </asset>
      <worldbody>
        <light directional="true" pos="{_numbers((light[0] + 0.2, *light[1:]))}" dir="{_numbers(-a for a in light)}"
               diffuse="{_numbers(scenery.lamp)}" specular="0.1 0.1 0.1"/>
        <camera name="front" pos="{_numbers(camera)}" xyaxes="{_numbers(axes[:2].ravel())}" fovy="{FIELD_OF_VIEW}"/>
        <geom name="table" type="plane" pos="{_numbers(table.centre)} {table.table_height + scenery.table_offset}"
              size="1 1 2" {surface} contype="0" conaffinity="1"/>
        {_arm(scenery.tape_shift)}
        {blocks}
      </worldbody>
      <actuator>{actuators}</actuator>
    </mujoco>"""
