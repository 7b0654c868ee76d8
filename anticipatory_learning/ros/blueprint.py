"""What each stack says about itself, and the launch arguments that they share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from anticipatory_learning.errors import InputError, unknown
from anticipatory_learning.ros.parameters import Parameters
from anticipatory_learning.settings import Settings, setting
from anticipatory_learning.storage.run_directory import RunDirectory

_SIDES = ("both", "robot", "workstation")
_LOG_LEVELS = ("debug", "info", "warn", "error", "fatal")


@dataclass(frozen=True)
class Arguments(Settings):
    sim: bool = setting(True, "Simulate the robot, its world and its camera.")
    port: str = setting("", "The real robot's serial device.")
    camera: str = setting("", "The real camera's device. Without one, start your own driver.")
    perception: str = setting("", "eye_hand only: colours or shapes, in place of the parameter of that name.")
    robots: int = setting(0, "ecosystem only: how many simulated robots. 0 leaves it to the parameter.", 0, 6)
    body: str = setting("", "play only: so101, which is the default, or create2.")
    namespace: str = setting("", "A namespace for every node, which gives a second robot.")
    params_file: str = setting("", "A ROS 2 parameter file. By default a run keeps the parameters that it last had.")
    run_dir: str = setting(
        "", "Where the robot's life is kept. An existing run carries on; by default a new one in runs/."
    )
    rviz: bool = setting(False, "Show what is learned in rviz2.")
    network: bool = setting(False, "Let other machines discover the stack, and so command its motors.")
    side: str = setting("both", "robot or workstation, to share the nodes between two machines. It needs network.")
    log_level: str = setting("info", "debug, info, warn, error or fatal.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.log_level.lower() not in _LOG_LEVELS:
            raise unknown("log_level", self.log_level, _LOG_LEVELS)
        if self.side not in _SIDES:
            raise unknown("side", self.side, _SIDES)
        if self.side != "both" and not self.network:
            raise InputError("The two sides find each other over the network: add network:=true.")
        if self.sim and (name := "port" if self.port else "camera" * bool(self.camera)):
            raise InputError(f"{name} names a real device, but sim is true: add sim:=false, or leave {name} out.")

    @property
    def has_devices(self) -> bool:
        return self.side != "workstation"


class Group(NamedTuple):
    """Nodes that share a namespace and a run directory.

    `chosen` is what the user set, and `rig` what must stay the same for the run to carry on.
    """

    namespace: str
    run: RunDirectory
    chosen: Parameters
    nodes: Parameters
    rig: dict[str, Any]


class Blueprint(NamedTuple):
    """`check` tries the devices, and `furnish` writes whatever else the nodes expect to find."""

    groups: list[Group]
    exit_patience: float
    check: Callable[[], None]
    furnish: Callable[[], None] = lambda: None
    spare: tuple[str, ...] = ()
    """The nodes that the others can do without for a while."""


Choices = Callable[[str, RunDirectory], Parameters]
"""What the user has set for a namespace and its run directory."""
