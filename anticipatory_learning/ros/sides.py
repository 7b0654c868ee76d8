"""Sharing a stack's nodes between a robot's board and a workstation."""

from anticipatory_learning.ros.blueprint import Group
from anticipatory_learning.ros.parameters import EVERY_NODE, for_node

_THINKERS = ("grid_vision", "rule_learner", "deliberation", "floor_sense")
_MIRRORED = ("experience", "situation", "sample")
_ADVICE = ("percept", "next_action", "repertoire", "waypoint", "floor_context")
SIMULATED = "simulated/"
"""Goes before all that a simulation's workstation sends to the robot, so that no real one hears it."""
_JPEG_QUALITY = 90  # plain pictures at 640 x 480 would take 220 Mbit/s


def share_of(side: str, group: Group) -> Group:
    if side == "both":
        return group
    nodes = {node: values for node, values in group.nodes.items() if (node in _THINKERS) == (side == "workstation")}
    if "executor" in group.nodes:
        link = "journal_server" if side == "robot" else "journal_mirror"
        nodes[link] = for_node(link, {EVERY_NODE: group.nodes["executor"]})
    if "camera" in nodes:
        asked = for_node("camera", {"camera": {"jpeg_quality": _JPEG_QUALITY}}, group.chosen)
        nodes["camera"] = nodes["camera"] | {"jpeg_quality": asked["jpeg_quality"]}
    return group._replace(nodes=nodes)


def remappings(group: Group, node: str) -> list[str]:
    mirrored = "journal_mirror" in group.nodes
    prefixes = dict.fromkeys(_MIRRORED if mirrored and node in _THINKERS else (), "journal_mirror/")
    if group.rig["sim"] and (mirrored or "journal_server" in group.nodes):
        prefixes |= dict.fromkeys(_ADVICE, SIMULATED)
    return [word for topic, prefix in prefixes.items() for word in ("-r", f"{topic}:={prefix}{topic}")]
