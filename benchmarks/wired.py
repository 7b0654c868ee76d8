"""Real nodes in real processes, wired to an emulator that runs at real speed. The tests use this too."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import yaml

from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.settings import CONTROL_PERIOD, MotionSettings
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.create_body import CreateBody, Pack
from anticipatory_learning.worlds.create_emulator import CreateEmulator
from anticipatory_learning.worlds.floor import Floor, Pose
from anticipatory_learning.worlds.live import Live
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings

HALL, CENTRE = Floor(400, 400, (), (), Pose(199, 200, 3.14159)), Pose(200, 200, 0)


class Nodes:
    """Each is started by itself, as `ros2 run` would."""

    def __init__(self, folder):
        self.folder, self.processes, self._started = Path(folder), {}, []

    def start(self, node, namespace="/", /, **parameters):
        command = [sys.executable, "-m", f"anticipatory_learning.ros.{node}", "--ros-args", "-r", f"__ns:={namespace}"]
        for name, value in parameters.items():
            command += ["-p", f"{name}:={yaml.safe_dump(value, default_flow_style=True, width=9999).splitlines()[0]}"]
        with (self.folder / f"{node}.log").open("a") as log:
            self.processes[node] = process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        self._started.append(process)
        return process

    def output(self, node):
        return (self.folder / f"{node}.log").read_text()

    def signal(self, node, number):
        """To its whole process group, as a terminal or a supervisor would."""
        os.killpg(self.processes[node].pid, number)

    def close(self):
        for process in self._started:
            process.kill()
            process.wait()
        for node in self.processes:
            assert "Traceback" not in self.output(node), self.output(node)


class Wired:
    """Notes when the robot, seen from its own end of the wire, was last told to stop."""

    def __init__(self, period, link):
        self._period, self.port = period, str(link)
        self.mute, self.stopped_at, self.first_heard = False, 0.0, 0.0
        self.before_reading = lambda: None
        self.plug_in()

    def plug_in(self):
        self._live, self._done = Live(self._hear, self._step, self._period, Path(self.port)), threading.Event()
        self._thread = threading.Thread(target=self._run)
        self._thread.start()

    def unplug(self):
        if not self._done.is_set():
            self._done.set()
            self._thread.join()
            self._live.terminal.close()

    def _run(self):
        while not self._done.is_set():
            self._live.step()

    def _hear(self, data):
        now, was_moving = time.monotonic(), self.moving
        self.first_heard = self.first_heard or now
        reply = self._answer(data)
        if was_moving and not self.moving:
            self.stopped_at = now
        return b"" if self.mute else reply

    def _step(self):
        sent = self._advance()
        return None if self.mute else sent


class WiredCreate(Wired):
    driver = "base_driver"

    def __init__(self, folder, floor=HALL, pose=CENTRE, pack=None, quirks=None):
        self.body = CreateBody(floor, pose, pack or Pack())
        self.emulator = CreateEmulator(self.body, quirks)
        super().__init__(0.015, Path(folder, "create"))
        self.parameters = {"port": self.port}

    @property
    def moving(self):
        return self.emulator.driving

    def _answer(self, data):
        self.emulator.line_baud_rate = self._live.terminal.baud_rate
        return self.emulator.answer(data)

    def _advance(self):
        self.before_reading()
        return self.emulator.advance()


class WiredArm(Wired):
    driver = "arm_driver"

    def __init__(self, folder):
        from anticipatory_learning.worlds.rig import Rig

        self.rig = Rig(RigSettings(), Table(), MotionSettings())
        self.servos = self.rig.bus.servos
        calibration = Path(folder, "arm.json")
        calibration.write_text(SIMULATED_CALIBRATION.as_json())
        super().__init__(CONTROL_PERIOD, Path(folder, "arm"))
        self.parameters = {"port": self.port, "calibration": str(calibration), "confirmed": True}

    @property
    def moving(self):
        """A stop lowers the output along with fixing the goals, or else turns the torque off."""
        return any(servo[sts3215.TORQUE] and servo[sts3215.OUTPUT_LIMIT] > 350 for servo in self.servos)

    def _answer(self, data):
        if bytes([sts3215.BROADCAST, 10, sts3215.Instruction.SYNC_READ]) in data:
            self.before_reading()
        return self.rig.bus.answer(data) if self._live.terminal.baud_rate == sts3215.BAUD_RATE else b""

    def _advance(self):
        self.rig.advance()
