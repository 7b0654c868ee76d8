"""The eye_hand stack: a camera and an SO-101, real or simulated."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from anticipatory_learning.acting.arm_moves import ArmMoves
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.calibration import read_calibration
from anticipatory_learning.devices.serial_port import open_port
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.blueprint import Arguments, Blueprint, Choices, Group
from anticipatory_learning.ros.parameters import EVERY_NODE, Parameters, for_node
from anticipatory_learning.storage.documents import write_atomically
from anticipatory_learning.storage.run_directory import RunDirectory
from anticipatory_learning.table import Table
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings

_NODES = ("arm_simulator", "camera", "arm_driver", "watchdog", "executor", "grid_vision", "rule_learner")
# A simulation that waits for a busy machine must not be taken for a broken link.
_LOCKSTEP_PATIENCE = {
    "reply_timeout": 2.0,
    "watchdog_timeout": 5.0,
    "telemetry_timeout": 5.0,
    "command_timeout": 5.0,
    "camera_timeout": 10.0,
}


def blueprint(arguments: Arguments, namespace: str, run: RunDirectory, choices: Choices) -> Blueprint:
    sim, chosen = arguments.sim, choices(namespace, run)
    if arguments.robots > 1:
        raise InputError("robots belongs to the ecosystem stack: for a second arm, launch again with a namespace.")
    for node, key in (("arm_driver", "port"), ("camera", "camera"), ("grid_vision", "perception")):
        if value := getattr(arguments, key):
            chosen.setdefault(node, {})[key] = value
    nodes = _node_parameters(sim, run, chosen)
    rig = {"stack": "eye_hand", "sim": sim} | {key: nodes["grid_vision"][key] for key in ("rows", "columns")}
    vision = nodes["grid_vision"]
    rig["colours"] = list(vision["colours"]) if vision["perception"] == "colours" else vision["perception"]
    patience = MotionSettings.pick(nodes["arm_driver"]).parking_time

    def furnish() -> None:
        if sim:
            write_atomically(run.simulated_calibration, SIMULATED_CALIBRATION.as_json().encode())

    def check() -> None:
        if arguments.has_devices:
            _check_rig(sim, nodes)

    return Blueprint([Group(namespace, run, chosen, nodes, rig)], patience, check, furnish)


def _node_parameters(sim: bool, run: RunDirectory, chosen: Parameters) -> Parameters:
    defaults: dict[str, Any] = {}
    fixed: dict[str, Any] = {"run_dir": str(run.path), "body": "so101", "roaming": False}
    if sim:
        simulator = for_node("arm_simulator", chosen)
        rig = RigSettings.pick(simulator)
        defaults = {} if rig.real_time else _LOCKSTEP_PATIENCE
        # A real rig's file may be tried in simulation: whatever describes its wiring and camera is replaced.
        if not rig.hard:
            plain = asdict(VisionSettings.pick(rig.camera_parameters(Table.pick(simulator))))
            taught = for_node("grid_vision", chosen)["shades"]
            own = ("perception",) if taught else ("perception", "colours", "hues", "marker_colour")
            fixed |= {key: value for key, value in plain.items() if key not in own}
        elif not for_node("grid_vision", chosen)["corners"]:
            raise InputError(
                "A hard rig must be calibrated: run `anticipate calibrate --sim --hard`, and use its file."
            )
        fixed |= {
            "port": str(run.simulated_port),
            "port_patience": 60.0,
            "confirmed": True,
            "keep_latch": False,
            "joint_directions": [1] * 6,
        }
        fixed["calibration"] = for_node("arm_driver", chosen)["calibration"] or str(run.simulated_calibration)
    absent = {"arm_simulator": not sim, "camera": sim or not for_node("camera", chosen)["camera"]}
    names = [node for node in _NODES if not absent.get(node)]
    return {node: for_node(node, {EVERY_NODE: defaults}, chosen, {EVERY_NODE: fixed}) for node in names}


def _check_rig(sim: bool, nodes: Parameters) -> None:
    executor, driver = nodes["executor"], nodes["arm_driver"]
    ArmMoves(Table.pick(executor), MotionSettings.pick(executor), ExecutorSettings.pick(executor))
    if not sim:
        open_port(driver["port"], sts3215.BAUD_RATE, driver["reply_timeout"]).close()
    if not sim or Path(driver["calibration"]) != RunDirectory(driver["run_dir"]).simulated_calibration:
        read_calibration(driver["calibration"])
