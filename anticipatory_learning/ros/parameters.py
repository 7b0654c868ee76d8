"""Which parameters each node has, and reading a user's parameter file. This needs no ROS."""

import re
from collections.abc import Mapping
from dataclasses import Field, dataclass, fields
from typing import Any

import yaml

from anticipatory_learning.acting.settings import ExecutorSettings, PlaygroundSettings, RoamingSettings, WhimSettings
from anticipatory_learning.brain.settings import DeliberationSettings
from anticipatory_learning.devices.settings import (
    ArmSettings,
    BaseSettings,
    LinkSettings,
    MotionSettings,
    VelocitySettings,
)
from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.play.settings import RobotPlaySettings
from anticipatory_learning.rules.settings import LearningSettings, MapSettings, RuleSettings
from anticipatory_learning.safety.settings import BaseLimits, BodySettings, LatchSettings, SafetySettings
from anticipatory_learning.settings import Settings, convert, read_user_file, setting, user_path
from anticipatory_learning.storage.run_directory import RunSettings
from anticipatory_learning.table import Table
from anticipatory_learning.vision.settings import CameraSettings, CaptureSettings, VisionSettings
from anticipatory_learning.worlds.arena_settings import ArenaSettings
from anticipatory_learning.worlds.rig_settings import RigSettings

EVERY_NODE = "/**"
Parameters = dict[str, dict[str, Any]]
"""By node name, or under EVERY_NODE."""


@dataclass(frozen=True)
class NodeSettings(Settings):
    base_frame: str = setting("base_link", "The frame of the robot's base.")


@dataclass(frozen=True)
class EmulatorSettings(Settings):
    port: str = setting("", "Where to put a link to the pseudo-terminal.")
    calibration: str = setting("", "A LeRobot calibration file for the emulated servos to match.")


@dataclass(frozen=True)
class PortSettings(Settings):
    ports: tuple[str, ...] = setting((), "Where to put a link to each robot's pseudo-terminal.")


@dataclass(frozen=True)
class InspectorSettings(Settings):
    shown_run: str = setting("", "The run directory to show. It is only read.")


_COMMON = (RunSettings, NodeSettings, Table)
NODE_SETTINGS: dict[str, tuple[type[Settings], ...]] = {
    "arm_simulator": (*_COMMON, RigSettings, EmulatorSettings, MotionSettings),
    "ecosystem_simulator": (*_COMMON, ArenaSettings, PortSettings, RoamingSettings),
    "arm_driver": (*_COMMON, LinkSettings, ArmSettings, MotionSettings, SafetySettings),
    "base_driver": (*_COMMON, LinkSettings, BaseSettings, VelocitySettings),
    "watchdog": (*_COMMON, SafetySettings, BaseLimits, LatchSettings, BodySettings, MotionSettings, VelocitySettings),
    "executor": (
        *_COMMON,
        ExecutorSettings,
        BodySettings,
        MotionSettings,
        VelocitySettings,
        CameraSettings,
        RoamingSettings,
        WhimSettings,
        PlaygroundSettings,
        RobotPlaySettings,
    ),
    "camera": (*_COMMON, CaptureSettings),
    "grid_vision": (*_COMMON, VisionSettings, CameraSettings),
    "rule_learner": (*_COMMON, RuleSettings, LearningSettings, RoamingSettings, MapSettings),
    "floor_sense": _COMMON,
    "journal_server": (*_COMMON, RoamingSettings),
    "journal_mirror": (*_COMMON, RoamingSettings),
    "inspector": (*_COMMON, InspectorSettings),
    "deliberation": (*_COMMON, DeliberationSettings, RoamingSettings),
}
_SHARED = (Table, MotionSettings, CameraSettings, SafetySettings, BodySettings, VelocitySettings, RoamingSettings)
_MUST_AGREE = {described.name for group in _SHARED for described in fields(group)}


def fields_of(node: str) -> dict[str, Field[Any]]:
    nodes = NODE_SETTINGS if node == EVERY_NODE else [node]
    return {described.name: described for name in nodes for group in NODE_SETTINGS[name] for described in fields(group)}


def read_parameter_file(file: str, namespace: str = "/") -> Parameters:
    """An ordinary ROS 2 parameter file, checked and converted. Sections for other namespaces are left out."""
    path = user_path(file)
    data = read_user_file(path, "params_file", 1)
    try:
        # Every value is read as text, since YAML 1.1 takes 1e-3 for a word and 010 for eight.
        root = yaml.compose(data.replace("\N{NO-BREAK SPACE}".encode(), b" "), yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise InputError(
            f"{path} is not valid YAML: {' '.join(str(error).split())}. Correct it, using spaces to indent."
        ) from error
    parameters: Parameters = {}
    try:
        _collect(root, [], namespace, parameters)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    for values in parameters.values():
        if values.get("calibration"):  # it is found beside the file, wherever the stack is started
            values["calibration"] = str(path.absolute().parent / user_path(values["calibration"]))
    return parameters


def _entries(node: yaml.Node | None) -> list[tuple[str, yaml.Node]]:
    if node is None or node.value == "":
        return []
    if not isinstance(node, yaml.MappingNode):
        raise InputError(f"Line {node.start_mark.line + 1} should be 'name: value' under a node's 'ros__parameters:'.")
    return [(str(key.value).strip(), value) for key, value in node.value]


def _plain(node: yaml.Node, depth: int = 0) -> Any:
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if isinstance(node, yaml.MappingNode) or depth > 1:
        raise InputError(f"Line {node.start_mark.line + 1} nests too deeply: give a value or a list.")
    return [_plain(item, depth + 1) for item in node.value]


def _collect(node: yaml.Node | None, path: list[str], namespace: str, parameters: Parameters) -> None:
    for key, child in _entries(node):
        if key == "ros__parameters" and path:
            *scope, name = "/".join(path).replace("//", "/").strip("/").split("/")
            ours = _applies([*scope, "**"] if name == "**" else scope, namespace)
            _store(EVERY_NODE if name in ("*", "**") else name, child, parameters if ours else {})
        elif isinstance(child, yaml.MappingNode) and len(path) < 8:
            if path and key not in NODE_SETTINGS and "param" in key:
                raise unknown("key", key, ["ros__parameters"])
            _collect(child, [*path, key], namespace, parameters)
        elif child.value != "" or key in fields_of(EVERY_NODE):
            raise InputError(f"{key} must stand under a node's name (or /**) and then 'ros__parameters:'.")


def _applies(scope: list[str], namespace: str) -> bool:
    """A bare node name means that node in any namespace."""
    wildcards = {"**": "(/[^/]+)*", "*": "/[^/]+"}
    pattern = "".join(wildcards.get(part) or "/" + re.escape(part) for part in scope or ["**"])
    return re.fullmatch(pattern, namespace.rstrip("/")) is not None


def _store(node: str, entries: yaml.Node, parameters: Parameters) -> None:
    if node != EVERY_NODE and node not in NODE_SETTINGS:
        raise unknown("node", node, NODE_SETTINGS)
    known = fields_of(node)
    for name, child in _entries(entries):
        if name == "use_sim_time":
            continue  # follows from sim:=
        if name not in known:
            homes = [other for other in NODE_SETTINGS if name in fields_of(other)]
            if homes:
                raise InputError(f"{name} is no parameter of {node}: move it under {homes[0]}.")
            raise unknown(f"{node} parameter" if node != EVERY_NODE else "parameter", name, known)
        # The nodes must agree on these, wherever the user wrote it.
        values = parameters.setdefault(EVERY_NODE if name in _MUST_AGREE else node, {})
        value = convert(known[name], _plain(child))
        if values.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice, as {values[name]} and as {value}: keep one.")


def for_node(node: str, *layers: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """The node's own values from these layers, later ones winning, checked against each other."""
    known = fields_of(node)
    values: dict[str, Any] = {}
    for layer in layers:
        values |= {
            name: value for key in (EVERY_NODE, node) for name, value in layer.get(key, {}).items() if name in known
        }
    settings = [group.pick(values) for group in NODE_SETTINGS[node]]
    return {described.name: getattr(group, described.name) for group in settings for described in fields(group)}
