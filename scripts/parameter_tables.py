"""Prints docs/parameters.md from the settings classes. A test checks that the two agree."""

from dataclasses import fields

from anticipatory_learning.ros.blueprint import Arguments
from anticipatory_learning.ros.parameters import NODE_SETTINGS

INTRODUCTION = """# Arguments and parameters

Give parameters in an ordinary ROS 2 file, as `params_file`; `config/so101.yaml` is an example. They are
read once, at start. A run remembers its last file's values, and a new file replaces them all.
This file and a calibration may each hold 1 MB.

- A number may be written as `0.5`, `.5`, `5e-1`, `"0.5"` or `0,5`, and a whole number as `600`, `600.0` or `6e2`.
  `1,000` is refused as ambiguous.
- Parameters of the table, of motion, of the body, of the watchdog's limits, of roaming, `stamped_cmd_vel` and
  `camera_timeout` hold for every node that has them, whichever one they stand under.
- A section such as `/left/arm_driver` holds only in that namespace. A relative `calibration` is found beside the file.
- With `sim:=true` the simulator supplies `port`, `confirmed`, `joint_directions` and, unless it is `hard`,
  all about the camera.
  Unless `real_time` is set, it also lengthens the time-outs, since it waits for a busy machine.
"""


def table(title, groups):
    rows = [f"\n## {title}\n", "| Name | Default | Range | Meaning |", "|---|---|---|---|"]
    for field in (field for group in groups for field in fields(group)):
        low, high = field.metadata["low"], field.metadata["high"]
        default = str(list(field.default) if isinstance(field.default, tuple) else field.default).lower()
        limits = "" if low is None else f"{low:g} to {high:g}"
        rows.append(f"| `{field.name}` | {default and f'`{default}`'} | {limits} | {field.metadata['about']} |")
    return "\n".join(rows)


sections = {}
for group in dict.fromkeys(group for groups in NODE_SETTINGS.values() for group in groups):
    nodes = [node for node, groups in NODE_SETTINGS.items() if group in groups]
    sections.setdefault("Every node" if len(nodes) == len(NODE_SETTINGS) else ", ".join(nodes), []).append(group)
print(
    INTRODUCTION + table("Launch arguments", [Arguments]), *(table(*section) for section in sections.items()), sep="\n"
)
