"""`sim:=false`, as on a real rig: the wall clock, and a serial port whose far end runs in this process."""

import threading
import time
from array import array
from pathlib import Path

import pytest
from anticipatory_robot import msg
from sensor_msgs.msg import Image

from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.settings import MotionSettings
from anticipatory_learning.ros import messages
from anticipatory_learning.ros.node import NEWEST
from anticipatory_learning.table import Table
from anticipatory_learning.worlds.pseudo_terminal import PseudoTerminal
from anticipatory_learning.worlds.rig import Rig
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION, RigSettings

pytestmark = pytest.mark.real_time
# A busy test machine must not pass for a broken cable.
PATIENT = {"reply_timeout": 2, "watchdog_timeout": 5, "telemetry_timeout": 5, "command_timeout": 5, "stall_time": 1}


class Bench:
    def __init__(self):
        self.rig = Rig(RigSettings(), Table(), MotionSettings())
        self.terminal = PseudoTerminal(self.rig.bus.answer)
        self.camera, self.ever_powered, self.done = None, False, threading.Event()
        Path("arm.json").write_text(SIMULATED_CALIBRATION.as_json())
        self.parameters = (
            PATIENT | RigSettings().camera_parameters(Table()) | {"calibration": str(Path("arm.json").absolute())}
        )

    def run(self):
        while not self.done.is_set():
            self.terminal.serve(0.01)
            self.ever_powered |= any(servo[sts3215.TORQUE] for servo in self.rig.bus.servos)
            while self.rig.periods < self.rig.bus.polls:
                self.rig.advance()
                if self.camera and self.rig.picture_due:
                    header, data = messages.header_at(time.time()), array("B", self.rig.picture().tobytes())
                    self.camera.publish(
                        Image(header=header, height=240, width=320, encoding="rgb8", step=960, data=data)
                    )
        self.rig.close()


@pytest.fixture
def bench(connect):
    bench = Bench()
    thread = threading.Thread(target=bench.run)
    thread.start()
    yield bench
    bench.done.set()
    thread.join()
    bench.terminal.close()


def test_nothing_moves_until_the_user_has_confirmed(bench, start, connect, anticipate):
    stack, client = start(bench.parameters, sim="false", port=bench.terminal.device), connect()
    bench.camera = client.node.create_publisher(Image, "image_raw", 2)
    client.wait(lambda: client.latest(msg.Percept, "percept", NEWEST) and "confirmed: true" in stack.output, "stack")
    assert "Still held" in anticipate("resume").stderr
    assert "fingertip at x 0.0" in anticipate("status").stdout
    assert "Another robot is running" in anticipate("run", "eye_hand", "sim:=true", "run_dir:=other").stderr
    assert not bench.ever_powered


def test_without_a_camera_it_says_so_and_waits_and_with_one_it_learns(bench, start, connect):
    stack, client = start(bench.parameters | {"confirmed": True}, sim="false", port=bench.terminal.device), connect()
    client.wait(lambda: "No images on /image_raw" in stack.output, "grid_vision")
    client.wait(lambda: client.situation and client.situation.waiting_for == "the camera", "executor")
    assert not bench.ever_powered
    bench.camera = client.node.create_publisher(Image, "image_raw", 2)
    client.wait(lambda: client.status and client.status.experiences >= 4, "learner")
    stack.close()
    assert bench.ever_powered
    client.wait(lambda: not any(servo[sts3215.TORQUE] for servo in bench.rig.bus.servos), "the torque to go off")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["eye_hand", "sim:=false"], "No port is set"),
        (["eye_hand", "sim:=false", "port:=/dev/no_such_arm"], "/dev/no_such_arm does not exist: plug"),
        (["eye_hand", "sim:=false", "port:=/dev/null"], "is not a serial port"),
        (["eye_hand", "port:=/dev/ttyACM0"], "add sim:=false"),
        (["eye_hand", "camera:=0"], "add sim:=false"),
        (["eye_hand", "perception:=shape"], "did you mean 'shapes'"),
        (["eye_hand", "simm:=false"], "did you mean 'sim'"),
        (["eye_hand", "sim:=flase"], "true or false"),
        (["eye_hand", "sim=false"], "name:=value"),
        (["eye_hand", "namespace:=2 arms"], "letters, digits"),
        (["eye_hand", "params_file:=nowhere.yaml"], "Cannot read params_file"),
        (["eye_hand", "params_file:=typo.yaml"], "did you mean 'cell_size'"),
        (["eye-hand"], "did you mean 'eye_hand'"),
    ],
)
def test_a_bad_start_gets_one_line_and_leaves_nothing(anticipate, arguments, message):
    Path("typo.yaml").write_text("/**:\n  ros__parameters:\n    cellsize: 0.04\n")
    refused = anticipate("run", *arguments)
    assert (refused.returncode, refused.stdout, len(refused.stderr.splitlines())) == (1, "", 1)
    assert message in refused.stderr
    assert not Path("runs").exists()
