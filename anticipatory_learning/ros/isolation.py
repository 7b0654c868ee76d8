"""Keeping a stack to itself: off the network, and apart from any other stack on this machine."""

import hashlib
import os
import re
import socket
from pathlib import Path

from anticipatory_learning.errors import AnticipateError, InputError
from anticipatory_learning.settings import user_path

PACKAGE = "anticipatory_robot"
LAUNCHER_VARIABLE = "ANTICIPATE_LAUNCHER"
"""Holds the launcher's process id, so that no node outlives it."""
PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")


def missing_ros() -> AnticipateError:
    return AnticipateError("This needs ROS 2 and the built package: run `make setup`, then `. scripts/env.sh`.")


def config_file(name: str) -> Path:
    try:
        from ament_index_python import get_package_share_directory

        return Path(get_package_share_directory(PACKAGE), "config", name)
    except (ImportError, LookupError, OSError):
        raise missing_ros() from None


def environment(network: bool) -> dict[str, str]:
    """What to add to the environment of each ROS process."""
    added = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET" if network else "LOCALHOST"}
    if not network:
        added |= {"ROS_STATIC_PEERS": "", "ROS_DISCOVERY_SERVER": ""}
    if not any(os.environ.get(variable) for variable in PROFILE_VARIABLES):
        added[PROFILE_VARIABLES[0]] = str(config_file("fastdds.xml"))
    # The arrays are tiny, and idle BLAS threads spin.
    return added | {"OPENBLAS_NUM_THREADS": "1"}


def latch_file(namespace: str) -> Path:
    robot = f"domain_{os.environ.get('ROS_DOMAIN_ID') or 0}{namespace.rstrip('/').replace('/', '.')}"
    return user_path(os.environ.get("ROS_HOME") or "~/.ros") / PACKAGE / f"watchdog.{robot}.json"


def checked_namespace(given: str) -> str:
    """In its absolute form."""
    if not re.fullmatch(r"/?([A-Za-z_]\w*(/[A-Za-z_]\w*)*/?)?", given, re.ASCII):
        raise InputError(f"namespace is {given!r}, but may hold only letters, digits and _, like robot_2.")
    return "/" + given.strip("/")


def claim_namespace(namespace: str) -> socket.socket:
    """Held by the driver, so that a simulation's commands never share topics with a real robot."""
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    claim = socket.socket(socket.AF_UNIX)
    try:
        # An abstract address needs no file, and is freed however its owner dies.
        claim.bind(f"\0{PACKAGE}-{hashlib.sha256(f'{domain} {namespace}'.encode()).hexdigest()}")
    except OSError:
        claim.close()
        raise InputError(
            f"Another robot is running in namespace {namespace}: stop it, or give this one namespace:=second."
        ) from None
    return claim
