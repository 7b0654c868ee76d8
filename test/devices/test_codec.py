from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anticipatory_learning.devices import sts3215
from anticipatory_learning.devices.calibration import ServoCalibration
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.devices.sts3215 import Frame, FrameReader, Instruction
from anticipatory_learning.worlds.bus_emulator import EmulatedBus
from anticipatory_learning.worlds.servo_emulator import EmulatedServo
from anticipatory_learning.worlds.wire import Wire

MOTION = sts3215.ACCELERATION.encode(50) + sts3215.GOAL.encode(2048) + bytes(2) + sts3215.SPEED_LIMIT.encode(1000)
KNOWN_GOOD = [
    ("FF FF 01 02 01 FB", Frame(1, Instruction.PING)),
    ("FF FF 01 04 02 38 02 BE", sts3215.read(1, sts3215.POSITION.address, 2)),
    ("FF FF 01 0A 03 29 32 00 08 00 00 E8 03 A3", sts3215.write(1, sts3215.ACCELERATION.address, MOTION)),
    ("FF FF 01 05 03 1F 64 08 6B", sts3215.write(1, 31, sts3215.HOMING_OFFSET.encode(-100))),
    ("FF FF FE 0A 82 38 0F 01 02 03 04 05 06 19", sts3215.sync_read([1, 2, 3, 4, 5, 6], 56, sts3215.TELEMETRY_SIZE)),
    ("FF FF FE 0A 83 2A 02 01 00 08 02 FF 0F 2F", sts3215.sync_write(sts3215.GOAL, {1: 2048, 2: 4095})),
    ("FF FF FE 04 03 28 00 D2", sts3215.write(sts3215.BROADCAST, sts3215.TORQUE.address, b"\0")),
]
frames = st.builds(Frame, st.integers(0, 254), st.integers(0, 255), st.binary(max_size=20))


@pytest.fixture
def bus():
    return EmulatedBus([EmulatedServo(ServoCalibration(1, 0, 0, 0, 4095), 25)])


@pytest.mark.parametrize(("wire", "frame"), KNOWN_GOOD)
def test_known_good_bytes_are_written_and_read(wire, frame):
    assert frame.encode() == bytes.fromhex(wire)
    assert list(FrameReader().feed(bytes.fromhex(wire))) == [frame]


def test_the_emulator_gives_the_manuals_replies(bus):
    bus.servos[0][sts3215.POSITION] = 1304
    assert bus.answer(bytes.fromhex("FF FF 01 02 01 FB")) == bytes.fromhex("FF FF 01 02 00 FC")
    assert bus.answer(bytes.fromhex("FF FF 01 04 02 38 02 BE")) == bytes.fromhex("FF FF 01 04 00 18 05 DD")


def test_a_goal_turns_the_emulated_torque_on_and_a_broadcast_gets_no_reply(bus):
    assert bus.answer(sts3215.sync_write(sts3215.GOAL, {1: 2000}).encode()) == b""
    assert bus.servos[0][sts3215.TORQUE] == 1
    assert bus.answer(bytes.fromhex("FF FF FE 04 03 28 00 D2")) == b""
    assert bus.servos[0][sts3215.TORQUE] == 0


@pytest.mark.parametrize(("register", "value", "wire"), [(sts3215.LOAD, -300, "2C05"), (sts3215.SPEED, -5, "0580")])
def test_negative_numbers_are_sign_and_magnitude(register, value, wire):
    assert register.encode(value) == bytes.fromhex(wire)
    assert register.decode(bytes.fromhex(wire), register.address) == value


@given(st.lists(frames, max_size=5), st.integers(1, 9))
def test_frames_survive_any_splitting(sent, chunk):
    wire, reader = b"".join(frame.encode() for frame in sent), FrameReader()
    assert [frame for at in range(0, len(wire), chunk) for frame in reader.feed(wire[at : at + chunk])] == sent


@given(st.integers(0, 7), st.integers(0, 7))
def test_a_flipped_bit_costs_only_its_own_frame(index, bit):
    good = Frame(2, 0, b"\x18\x05")
    corrupt = bytearray(Frame(1, 0, b"\x18\x05").encode())
    corrupt[index] ^= 1 << bit
    assert list(FrameReader(longest_data=2).feed(bytes(corrupt) + good.encode())) == [good]


@given(st.lists(st.binary(max_size=40), max_size=6), frames)
def test_after_any_junk_the_reader_finds_frames_again_and_keeps_little(junk, frame):
    reader = FrameReader(longest_data=20)
    for data in junk:
        assert all(found.encode() in b"".join(junk) for found in reader.feed(data))
        assert reader.pending < 26
    assert list(reader.feed(bytes(26) + frame.encode()))[-1] == frame


@given(st.lists(st.one_of(frames.map(Frame.encode), st.binary(max_size=9)), max_size=8))
def test_no_reply_breaks_the_bus_or_passes_as_another_servos(replies):
    wire = b"".join(replies)
    found = ServoBus(Wire(SimpleNamespace(answer=lambda _: wire))).read([0, 1], 56, 2)
    assert all(any(Frame(servo, code, data).encode() in wire for code in range(256)) for servo, data in found.items())
