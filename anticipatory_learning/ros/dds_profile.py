"""Fitting config/fastdds.xml to one node.

Fast DDS's shared memory does not always survive a kill: the dead process may hold a lock in a living one's port, and a
port that is taken over while others still write to it may be deleted under its new owner. Either is then deaf for good.
"""

import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

from anticipatory_learning.ros.isolation import PROFILE_VARIABLES, config_file

_LOOPBACK = """<defaultUnicastLocatorList>
  <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
</defaultUnicastLocatorList>"""
_FIRST_PORT, _PORTS = 11, 100  # from the start of the domain's 250; the even ones are for discovery


def profile_text(light: bool, on_loopback: bool) -> str:
    """A `light` node has no room for large messages, which saves 35 MB."""
    root = ElementTree.fromstring(re.sub(' xmlns=".*?"', "", config_file("fastdds.xml").read_text()))
    rtps = next(root.iter("rtps"))
    if light:
        rtps.remove(next(rtps.iter("userTransports")))
    own_port = f"<port><offsetd3>{_FIRST_PORT + 2 * (os.getpid() % _PORTS)}</offsetd3></port>"
    rtps.append(ElementTree.fromstring(_LOOPBACK if on_loopback else own_port))
    return ElementTree.tostring(root, encoding="unicode")


@contextmanager
def fitted_profile(light: bool, hears_pictures: bool) -> Iterator[None]:
    """For the first node that is made within. A user's own profile stays."""
    local = os.environ.setdefault("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST") == "LOCALHOST"
    if not local:
        # Otherwise a radio that stalls fills the socket's buffer, and every publisher freezes, local ones too.
        os.environ.setdefault("FASTDDS_BUILTIN_TRANSPORTS", "DEFAULT?non_blocking=true")
    if next(filter(None, map(os.environ.get, PROFILE_VARIABLES)), None) not in (None, str(config_file("fastdds.xml"))):
        yield
        return
    # Pictures are too large for a socket's buffer, and with peers elsewhere the radio shares that buffer.
    alone = local and not (os.environ.get("ROS_STATIC_PEERS") or os.environ.get("ROS_DISCOVERY_SERVER"))
    with tempfile.NamedTemporaryFile("w", dir="/dev/shm", suffix=".xml") as file:  # which a full disk leaves room for
        print(profile_text(light, alone and not hears_pictures), file=file, flush=True)
        os.environ[PROFILE_VARIABLES[0]] = file.name
        yield
