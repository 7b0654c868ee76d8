"""A node that notes in its run directory when it writes a goal to the wire, or sends a picture."""

import atexit
import json
import sys
import time
from importlib import import_module
from pathlib import Path

import serial
from rclpy.publisher import Publisher

from anticipatory_learning.devices import sts3215
from anticipatory_learning.ros import readings

_write, _publish, _moments = serial.Serial.write, Publisher.publish, []


def _tapped_write(port, data):
    written = _write(port, data)
    if data[4:6] == bytes([sts3215.Instruction.SYNC_WRITE, sts3215.GOAL.address]):
        _moments.append(time.time())
    return written


def _tapped_publish(publisher, message):
    if publisher.topic == "image_raw":
        _moments.append((readings.nanoseconds(message.header.stamp), time.time()))
    _publish(publisher, message)


if __name__ == "__main__":
    serial.Serial.write, Publisher.publish = _tapped_write, _tapped_publish
    node = sys.argv.pop(1)
    parameters = Path(sys.argv[sys.argv.index("--params-file") + 1])
    atexit.register(lambda: parameters.with_name(f"{node}.tap").write_text(json.dumps(_moments)))
    raise SystemExit(import_module(f"anticipatory_learning.ros.{node}").main())
