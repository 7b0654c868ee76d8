import contextlib

from hypothesis import given
from hypothesis import strategies as st

from anticipatory_learning.devices import open_interface as oi
from anticipatory_learning.devices.base_state import Velocity
from anticipatory_learning.errors import InputError
from anticipatory_learning.worlds.create_robot import CreateRobot

RANGES = {"B": (0, 255), "b": (-128, 127), "H": (0, 65535), "h": (-32768, 32767)}
readings = st.tuples(*(st.integers(*RANGES[oi.FORMATS[packet]]) for packet in oi.STREAMED))
FORMAT = oi.StreamFormat()
junk = st.lists(st.one_of(st.binary(max_size=30), st.just(FORMAT.start), st.just(b"bat: min 3\r\n")), max_size=4)


def frame(values):
    return FORMAT.encode(dict(zip(oi.STREAMED, values)))


def test_known_good_bytes():
    assert list(oi.drive(left=-200, right=200)) == [145, 0, 200, 255, 56]
    assert list(oi.StreamFormat([29, 13]).encode({29: 537, 13: 0})) == [19, 5, 29, 2, 25, 13, 0, 163]
    assert FORMAT.size <= 172


@given(st.lists(st.tuples(junk, readings), max_size=4), st.integers(1, 90))
def test_every_frame_is_found_among_junk_however_it_is_split(sent, chunk):
    wire, reader = b"".join(b"".join(noise) + frame(values) for noise, values in sent), oi.StreamReader()
    found = [sensors for at in range(0, len(wire), chunk) for sensors in reader.feed(wire[at : at + chunk])]
    assert found == [values for _, values in sent]


@given(readings, readings, st.integers(0, FORMAT.size - 1), st.one_of(st.none(), st.integers(1, 255)))
def test_a_spoilt_or_lost_byte_costs_only_its_own_frame(first, second, at, flipped):
    whole = frame(first)
    spoilt = whole[:at] + (bytes([whole[at] ^ flipped]) if flipped else b"") + whole[at + 1 :]
    assert oi.StreamReader().feed(spoilt + frame(second) * 2) in ([second] * 2, [first, second])


@given(st.integers(0, 65535), st.integers(-32768, 32767))
def test_counts_are_right_across_the_wrap(earlier, moved):
    assert oi.counts_between(earlier, (earlier + moved) % 65536) == moved


@given(st.lists(st.tuples(readings, st.floats(), st.floats()), max_size=12))
def test_no_readings_and_no_commands_break_the_cores_or_pass_the_speed_limit(steps):
    robot = CreateRobot()
    robot.run(0.1)
    for values, speed, turn in steps:
        robot.wire.deliver(frame(values))
        with contextlib.suppress(InputError):
            robot.watchdog.command(Velocity(speed, turn))
        assert 0 <= robot.tick().level <= 1
        assert max(map(abs, robot.emulator.wanted)) <= 0.2


@given(st.lists(st.binary(max_size=12), max_size=8))
def test_no_bytes_break_the_emulator(writes):
    emulator = CreateRobot().emulator
    for data in [bytes([128, 132]), *writes]:
        emulator.answer(data)
        emulator.advance()
        assert max(map(abs, emulator.wanted)) < 0.52
