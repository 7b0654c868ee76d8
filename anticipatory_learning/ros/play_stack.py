"""The play stack: the driver, the watchdog and the simulator of another stack, with an executor that plays."""

from anticipatory_learning.acting.arm_playground import ArmPlayground
from anticipatory_learning.acting.settings import PlaygroundSettings
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.ros import ecosystem_stack, eye_hand_stack
from anticipatory_learning.ros.blueprint import Arguments, Blueprint, Choices
from anticipatory_learning.ros.parameters import EVERY_NODE, Parameters
from anticipatory_learning.storage.run_directory import RunDirectory
from anticipatory_learning.table import Table

_HOSTS = {"so101": eye_hand_stack.blueprint, "create2": ecosystem_stack.blueprint}
_UNNEEDED = ("camera", "grid_vision", "rule_learner", "deliberation", "floor_sense")
_DEFAULTS: Parameters = {
    "arm_simulator": {"real_time": True},
    "ecosystem_simulator": {"competitors": 0, "capacity": 2.7},
    "watchdog": {"foraging_time": 0.0},
}


def blueprint(arguments: Arguments, namespace: str, run: RunDirectory, choices: Choices) -> Blueprint:
    body = arguments.body or "so101"
    if body not in _HOSTS:
        raise unknown("body", body, _HOSTS)
    if arguments.side != "both":
        raise InputError("All of play runs on the robot: leave side out, and watch it with network:=true.")
    host = _HOSTS[body](arguments, namespace, run, choices)
    if arguments.camera or arguments.perception or len(host.groups) > 1:
        raise InputError("Play has one robot and no camera: leave out camera, perception and robots.")
    group = host.groups[0]
    nodes = {node: values for node, values in group.nodes.items() if node not in _UNNEEDED}
    for node in nodes.keys() & _DEFAULTS:
        chosen = group.chosen.get(EVERY_NODE, {}) | group.chosen.get(node, {})
        nodes[node] |= {name: value for name, value in _DEFAULTS[node].items() if name not in chosen}
    executor = nodes["executor"] = nodes["executor"] | {"playing": True}
    if body == "so101":
        ArmPlayground(print, PlaygroundSettings.pick(executor), Table.pick(executor), MotionSettings.pick(executor))
    rig = {"stack": "play", "sim": arguments.sim, "body": body}
    return host._replace(groups=[group._replace(nodes=nodes, rig=rig)], spare=())
