"""Sharing a stack's nodes between a robot's board and a workstation."""

from anticipatory_learning.ros.blueprint import Group
from anticipatory_learning.ros.parameters import EVERY_NODE, for_node

_THINKERS = ("grid_vision", "rule_learner", "deliberation", "floor_sense")
_MIRRORED = ("experience", "situation", "sample")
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
    topics = _MIRRORED if "journal_mirror" in group.nodes and node in _THINKERS else ()
    return [word for topic in topics for word in ("-r", f"{topic}:=journal_mirror/{topic}")]
