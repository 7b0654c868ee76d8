"""arm_driver, noting in its run directory when it writes a goal to the wire."""

import atexit
import json
import sys
import time
from pathlib import Path

import serial

from anticipatory_learning.devices import sts3215
from anticipatory_learning.ros import arm_driver

_write, _moments = serial.Serial.write, []


def _tapped(port, data):
    written = _write(port, data)
    if data[4:6] == bytes([sts3215.Instruction.SYNC_WRITE, sts3215.GOAL.address]):
        _moments.append(time.time())
    return written


if __name__ == "__main__":
    serial.Serial.write = _tapped
    parameters = Path(sys.argv[sys.argv.index("--params-file") + 1])
    atexit.register(lambda: parameters.with_name("wire.json").write_text(json.dumps(_moments)))
    raise SystemExit(arm_driver.main())
