"""`anticipate check` on emulated robots, sound and broken."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from anticipatory_learning.devices import sts3215
from anticipatory_learning.worlds.create_body import Pack
from anticipatory_learning.worlds.create_quirks import Quirks
from anticipatory_learning.worlds.servo_emulator import MODEL_7V4

pytestmark = pytest.mark.real_time


def lines_to_fix(checked):
    assert checked.returncode == 1 and not checked.stderr
    return " ".join(line for line in checked.stdout.splitlines() if line.startswith("  FIX"))


def test_a_sound_arm_is_read_and_never_written(wire, anticipate):
    arm = wire("so101")
    before = [bytes(servo.table[:56]) for servo in arm.servos]
    checked = anticipate("check", f"port:={arm.port}", "--calibration", arm.parameters["calibration"])
    assert "an SO-101" in checked.stdout and "agrees with every servo" in checked.stdout
    assert [line for line in checked.stdout.splitlines() if "FIX" in line and "telemetry" not in line] == []
    assert [bytes(servo.table[:56]) for servo in arm.servos] == before


def test_everything_that_is_wrong_with_an_arm_is_named_at_once(wire, anticipate):
    arm = wire("so101")
    pan, lift, elbow, wrist, roll, _ = arm.servos
    pan[sts3215.HOMING_OFFSET] += 9
    lift[sts3215.HIGHEST_VOLTAGE] = round(10 * MODEL_7V4.highest_volts)
    wrist[sts3215.ID], roll[sts3215.ID] = elbow[sts3215.ID], 17
    wanted = ["shoulder_pan holds the offset", "shoulder_lift gets 12.0 V", "Several servos answer as 3"]
    wanted += ["wrist_flex (servo 4) does not answer", "answers as 17"]
    for _ in range(5):  # the scan gives each id 20 ms, which an emulator on a busy machine may miss
        faults = lines_to_fix(anticipate("check", "--port", arm.port, "--calibration", arm.parameters["calibration"]))
        if not (missed := [advice for advice in wanted if advice not in faults]):
            break
    assert not missed, faults


def test_a_create_is_found_and_does_not_move(wire, anticipate):
    create = wire("create2")
    checked = anticipate("check", "--port", create.port)
    assert "a Create 2" in checked.stdout and "  ok   battery" in checked.stdout
    assert (create.emulator.mode, create.stopped_at, create.body.pose.x) == (1, 0, 200)


def test_an_empty_gauge_and_a_lifted_robot_are_named(wire, anticipate):
    create = wire("create2", pack=Pack(share=0.04), quirks=Quirks(gauge_underflows=True))
    create.body.lifted = True
    faults = lines_to_fix(anticipate("check", "--port", create.port))
    assert "65529 mAh" in faults and "off the ground" in faults


@pytest.mark.parametrize(("change", "advice"), [({"baud_rate": 19200}, "19200 baud"), ({"asleep": True}, "Clean")])
def test_a_create_that_does_not_stream_is_explained(wire, anticipate, change, advice):
    create = wire("create2")
    vars(create.emulator).update(change)
    assert any(advice in lines_to_fix(anticipate("check", "--port", create.port)) for _ in range(3))


def test_a_busy_port_names_its_holder(wire, nodes, connect, anticipate):
    create = wire("create2")
    driver = nodes.start("base_driver", port=create.port)
    connect().wait(lambda: create.first_heard, "the driver")
    assert f"(process {driver.pid})" in lines_to_fix(anticipate("check", "--port", create.port))


def test_a_forbidden_port_says_which_group_to_join(wire):
    create = wire("create2")
    device = os.path.realpath(create.port)
    Path(device).chmod(0)
    code = (
        "import os, sys, anticipatory_learning.cli.check; from anticipatory_learning.cli.main import main, _parser;"
        f"_parser(); os.getuid() or os.setuid(65534); sys.exit(main(['check', '--port', '{device}']))"
    )
    assert "usermod -aG" in lines_to_fix(subprocess.run([sys.executable, "-c", code], capture_output=True, text=True))


def test_the_emulate_command_serves_a_port(anticipate, tmp_path):
    command = [sys.executable, "-m", "anticipatory_learning.cli", "emulate", "create2", "--port", "robot"]
    with subprocess.Popen([*command, "--charge", "0.2"], stdout=subprocess.PIPE, text=True) as emulator:
        try:
            assert "answers on robot" in emulator.stdout.readline()
            assert "too low to drive on" in lines_to_fix(anticipate("check", "--port", "robot"))
        finally:
            emulator.terminate()
    assert (emulator.returncode, (tmp_path / "robot").is_symlink()) == (0, False)
