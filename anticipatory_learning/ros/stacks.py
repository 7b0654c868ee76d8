"""Each stack's nodes and parameters, described once for the launch files and for `anticipate run`."""

import os
import shutil
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from anticipatory_learning.acting.arm_moves import ArmMoves
from anticipatory_learning.acting.settings import ExecutorSettings
from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.calibration import read_calibration
from anticipatory_learning.devices.serial_port import open_port
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.ros import isolation
from anticipatory_learning.ros.parameter_writer import parameter_text
from anticipatory_learning.ros.parameters import (
    EVERY_NODE,
    NODE_SETTINGS,
    Parameters,
    for_node,
    read_parameter_file,
)
from anticipatory_learning.settings import Settings, setting
from anticipatory_learning.storage.documents import FORMAT, write_atomically
from anticipatory_learning.storage.run_directory import RunDirectory
from anticipatory_learning.table import Table
from anticipatory_learning.vision.settings import VisionSettings
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings

STACKS = {"eye_hand": ("arm_simulator", "camera", "arm_driver", "watchdog", "executor", "grid_vision", "rule_learner")}
_LOG_LEVELS = ("debug", "info", "warn", "error", "fatal")
# A simulation that waits for a busy machine must not be taken for a broken link.
_LOCKSTEP_PATIENCE = {
    "reply_timeout": 2.0,
    "watchdog_timeout": 5.0,
    "telemetry_timeout": 5.0,
    "command_timeout": 5.0,
    "camera_timeout": 10.0,
}


@dataclass(frozen=True)
class Arguments(Settings):
    sim: bool = setting(True, "Simulate the arm and the camera.")
    port: str = setting("", "The real arm's serial device.")
    camera: str = setting("", "The real camera's device. Without one, start your own driver.")
    perception: str = setting("", "colours or shapes, in place of the parameter of that name.")
    namespace: str = setting("", "A namespace for every node, which gives a second robot.")
    params_file: str = setting("", "A ROS 2 parameter file. By default a run keeps the parameters that it last had.")
    run_dir: str = setting(
        "", "Where the robot's life is kept. An existing run carries on; by default a new one in runs/."
    )
    rviz: bool = setting(False, "Show the learned graph in rviz2.")
    network: bool = setting(False, "Let other machines discover the stack, and so command its motors.")
    log_level: str = setting("info", "debug, info, warn, error or fatal.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.log_level.lower() not in _LOG_LEVELS:
            raise unknown("log_level", self.log_level, _LOG_LEVELS)
        if self.sim and (name := "port" if self.port else "camera" * bool(self.camera)):
            raise InputError(f"{name} names a real device, but sim is true: add sim:=false, or leave {name} out.")


ARGUMENTS = {described.name: described for described in fields(Arguments)}


class Program(NamedTuple):
    package: str
    executable: str
    arguments: list[str]
    essential: bool = True
    """Whether its end is the end of the stack."""


class Stack(NamedTuple):
    programs: list[Program]
    environment: dict[str, str]
    run: RunDirectory
    namespace: str
    exit_patience: float
    """Seconds that the nodes get to park the arm before they are killed."""


def prepare(name: str, given: Mapping[str, str], extra: Parameters | None = None) -> Stack:
    """Checks all that can be checked before anything starts, then claims and fills the run directory."""
    if name not in STACKS:
        raise unknown("stack", name, STACKS)
    for key in given:
        if key not in ARGUMENTS:
            raise unknown("argument", key, ARGUMENTS)
    arguments = Arguments.pick(given)
    namespace = isolation.checked_namespace(arguments.namespace)
    if arguments.rviz and not shutil.which("rviz2"):
        raise InputError("rviz2 is not installed: source a ROS 2 that has it, or leave rviz:=true out.")
    run = RunDirectory(
        arguments.run_dir or f"runs/{name}-{time.strftime('%Y%m%d-%H%M%S')}{namespace.rstrip('/').replace('/', '-')}"
    )
    chosen = read_parameter_file(arguments.params_file, namespace) if arguments.params_file else run.stored_parameters()
    for node, values in (extra or {}).items():
        chosen.setdefault(node, {}).update(values)
    for node, key in (("arm_driver", "port"), ("camera", "camera"), ("grid_vision", "perception")):
        if value := getattr(arguments, key):
            chosen.setdefault(node, {})[key] = value
    nodes = _node_parameters(name, arguments.sim, run, chosen)
    rig = {"stack": name, "sim": arguments.sim} | {key: nodes["grid_vision"][key] for key in ("rows", "columns")}
    vision = nodes["grid_vision"]
    rig["colours"] = list(vision["colours"]) if vision["perception"] == "colours" else vision["perception"]
    patience = MotionSettings.pick(nodes["arm_driver"]).parking_time
    try:
        if run.path.is_dir():
            run.claim("stack")
            run.await_nodes(list(NODE_SETTINGS), patience)
        isolation.claim_namespace(namespace).close()
        run.check(rig)
        _check_rig(arguments.sim, nodes)
        if not run.path.is_dir():
            run.claim("stack")
        run.describe(rig, chosen)
        _write_files(arguments.sim, run, nodes)
    except BaseException:
        run.release()
        raise
    common = ["--ros-args", "-r", f"__ns:={namespace}", "-r", "/clock:=clock"]
    own = [*common, "--params-file", str(run.parameters), "--log-level", arguments.log_level]
    programs = [Program(isolation.PACKAGE, node, own) for node in nodes]
    if arguments.rviz:
        programs.append(Program("rviz2", "rviz2", ["-d", str(isolation.config_file(f"{name}.rviz")), *common], False))
    environment = isolation.environment(arguments.network) | {isolation.LAUNCHER_VARIABLE: str(os.getpid())}
    return Stack(programs, environment, run, namespace, patience)


def _node_parameters(name: str, sim: bool, run: RunDirectory, chosen: Parameters) -> Parameters:
    defaults: dict[str, Any] = {}
    fixed: dict[str, Any] = {"run_dir": str(run.path), "body": "so101"}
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
    names = [node for node in STACKS[name] if not absent.get(node)]
    return {node: for_node(node, {EVERY_NODE: defaults}, chosen, {EVERY_NODE: fixed}) for node in names}


def _check_rig(sim: bool, nodes: Parameters) -> None:
    executor, driver = nodes["executor"], nodes["arm_driver"]
    ArmMoves(Table.pick(executor), MotionSettings.pick(executor), ExecutorSettings.pick(executor))
    if not sim:
        open_port(driver["port"], sts3215.BAUD_RATE, driver["reply_timeout"]).close()
    if not sim or Path(driver["calibration"]) != RunDirectory(driver["run_dir"]).simulated_calibration:
        read_calibration(driver["calibration"])


def _write_files(sim: bool, run: RunDirectory, nodes: Parameters) -> None:
    if sim:
        run.simulated_port.unlink(missing_ok=True)  # after a crash it could lead to somebody's terminal
        write_atomically(run.simulated_calibration, SIMULATED_CALIBRATION.as_json().encode())
    # The driver alone needs every tick of /clock. The others read robot time from the stamps.
    sections = {
        f"/**/{node}": values | {"use_sim_time": sim and node == "arm_driver"} for node, values in nodes.items()
    }
    heading = f"# Format {FORMAT}. Rewritten at every start: to change a value, use params_file.\n"
    write_atomically(run.parameters, (heading + parameter_text(sections)).encode())
