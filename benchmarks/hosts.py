"""Two machines and a switch, made of network namespaces that have no way out. It needs no privileges."""

import os
import shlex
import subprocess

_ISOLATED = ["--net", "--mount", "sh", "-c", "mount -t tmpfs tmpfs /dev/shm && ip link set lo up && echo && exec cat"]


class Unavailable(Exception):
    """This system does not let users make namespaces."""


class Host:
    """It lasts as long as a process that reads from this one."""

    def __init__(self, command):
        self._holder = subprocess.Popen([*command, *_ISOLATED], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.pid = self._holder.pid
        if not self._holder.stdout.readline():
            self.close()
            raise Unavailable("unshare is refused, or ip is missing")

    @property
    def prefix(self):
        """Put before a command, to run it there."""
        return ["nsenter", f"--target={self.pid}", "-U", "-n", "-m", "--preserve-credentials", f"--wdns={os.getcwd()}"]  # noqa: PTH109

    def run(self, script):
        subprocess.run([*self.prefix, "sh", "-ec", script], check=True)

    def close(self):
        self._holder.communicate()


def lone_host():
    return Host(["unshare", "--user", "--map-root-user"])


def small_disk(folder):
    """A host on which this folder holds 8 MB."""
    host = lone_host()
    host.run(f"mount -t tmpfs -o size=8m tmpfs {shlex.quote(str(folder))}")
    return host


class Network:
    def __init__(self):
        self._switch = lone_host()
        self._switch.run("ip link add switch type bridge; ip link set switch up")
        self.robot, self.workstation = self._plug_in(1), self._plug_in(2)

    def cut(self):
        """As a radio fails: nothing arrives, nobody is told, and what the robot sends piles up in its own queue."""
        self._switch.run("ip link set port2 nomaster")
        self.robot.run("tc qdisc add dev wire root tbf rate 8bit burst 2k limit 50m")

    def mend(self):
        self.robot.run("tc qdisc del dev wire root")
        self._switch.run("ip link set port2 master switch")

    def close(self):
        for host in (self.robot, self.workstation, self._switch):
            host.close()

    def _plug_in(self, number):
        host = Host([*self._switch.prefix, "unshare"])
        self._switch.run(f"ip link add port{number} master switch up type veth peer name wire netns {host.pid}")
        host.run(f"ip address add 192.0.2.{number}/24 dev wire; ip link set wire up")
        return host
