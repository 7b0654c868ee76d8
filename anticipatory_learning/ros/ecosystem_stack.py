"""The ecosystem stack: one real Create 2, or a simulated arena with one or several."""

from typing import Any

from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.devices.serial_port import open_port
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.blueprint import Arguments, Blueprint, Choices, Group
from anticipatory_learning.ros.parameters import EVERY_NODE, Parameters, for_node
from anticipatory_learning.storage.run_directory import RunDirectory
from anticipatory_learning.worlds.arena_settings import FORAGING_TIME, robot_names

_SIMULATOR, _LEARNERS = "ecosystem_simulator", ("deliberation", "rule_learner", "floor_sense")
_ROBOT = ("base_driver", "watchdog", "executor", *_LEARNERS)
# A busy machine must not be taken for a broken cable.
_SIMULATED = {"watchdog_timeout": 1.0, "telemetry_timeout": 1.0, "port_patience": 60.0, "keep_latch": False}
_FIXED_FOR_LIFE = {
    _SIMULATOR: ("robots", "competitors", "seed"),
    "deliberation": ("sees_light", "method", "behaviour_population", "behaviour_neurons"),
    "rule_learner": ("place_size", "map_reach"),
}
_EXIT_PATIENCE = 20.0  # s, for a learner to finish its thought and save it


def blueprint(arguments: Arguments, namespace: str, run: RunDirectory, choices: Choices) -> Blueprint:
    sim, chosen = arguments.sim, choices(namespace, run)
    if arguments.perception:
        raise InputError("perception belongs to the eye_hand stack: leave it out.")
    if arguments.robots > 1 and not sim:
        raise InputError("robots is for simulation: launch each real robot by itself, with a namespace of its own.")
    for node, key in (("base_driver", "port"), ("camera", "camera"), (_SIMULATOR, "robots")):
        if value := getattr(arguments, key):
            chosen.setdefault(node, {})[key] = value
    if arguments.camera:
        chosen.setdefault(EVERY_NODE, {})["sees_light"] = True
    names = robot_names(for_node(_SIMULATOR, chosen)["robots"] if sim else 1)
    robots = []
    for index, name in enumerate(names):
        scope, home = (f"{namespace.rstrip('/')}/{name}", RunDirectory(run.path / name)) if name else (namespace, run)
        own = choices(scope, home) if name else chosen
        robots.append(_group(scope, home, sim, own, _robot_nodes(sim, home, own, index)))
    groups = robots
    if sim:
        wiring: dict[str, Any] = {
            "run_dir": str(run.path),
            "ports": [str(robot.run.simulated_port) for robot in robots],
        }
        wiring["sees_light"] = any(robot.nodes["executor"]["sees_light"] for robot in robots)
        nodes = {_SIMULATOR: for_node(_SIMULATOR, chosen, {EVERY_NODE: wiring})} | ({} if names[0] else robots[0].nodes)
        groups = [_group(namespace, run, sim, chosen, nodes), *(robots if names[0] else ())]

    def check() -> None:
        from anticipatory_learning.acting.motivations import motivations_of

        for robot in robots:
            motivations_of(RoamingSettings.pick(robot.nodes["executor"]))
            if not sim and arguments.has_devices:
                open_port(robot.nodes["base_driver"]["port"], oi.BAUD_RATE, 0).close()

    return Blueprint(groups, _EXIT_PATIENCE, check, spare=(*_LEARNERS, "journal_server"))


def _robot_nodes(sim: bool, run: RunDirectory, chosen: Parameters, index: int) -> Parameters:
    defaults: dict[str, Any] = {"foraging_time": FORAGING_TIME, **(_SIMULATED if sim else {})}
    fixed: dict[str, Any] = {"run_dir": str(run.path), "body": "create2", "roaming": True}
    fixed |= {"port": str(run.simulated_port), "keep_latch": False} if sim else {}
    names = (*_ROBOT, *["camera"] * (not sim and bool(for_node("camera", chosen)["camera"])))
    nodes = {node: for_node(node, {EVERY_NODE: defaults}, chosen, {EVERY_NODE: fixed}) for node in names}
    if not nodes["executor"]["senses_floor"]:
        del nodes["floor_sense"]
    for node in ("executor", "deliberation"):  # or the robots would all make the same random moves
        nodes[node]["seed"] = (nodes[node]["seed"] + index) % 2**32
    return nodes


def _group(namespace: str, run: RunDirectory, sim: bool, chosen: Parameters, nodes: Parameters) -> Group:
    rig = {key: nodes[node][key] for node, keys in _FIXED_FOR_LIFE.items() if node in nodes for key in keys}
    return Group(namespace, run, chosen, nodes, {"stack": "ecosystem", "sim": sim} | rig)
