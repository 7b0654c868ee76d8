"""What must be true of each servo before the arm may move. Nothing here writes to one."""

from anticipatory_learning.devices import so101, sts3215
from anticipatory_learning.devices.calibration import Calibration, ServoCalibration
from anticipatory_learning.devices.servo_bus import ServoBus
from anticipatory_learning.errors import DeviceError

TABLE_SIZE = sts3215.POSITION.address + sts3215.TELEMETRY_SIZE
_PAST_THE_RANGE = 300  # ticks; a sweep by hand may stop a little short
_READINGS = 3


def read_table(bus: ServoBus, servo: int) -> bytes | None:
    """Of a few readings, that with the middle voltage, since the odd one is wild."""
    tables = [table for _ in range(_READINGS) for table in bus.read([servo], 0, TABLE_SIZE, attempts=2).values()]
    return sorted(tables, key=sts3215.VOLTAGE.decode)[(len(tables) - 1) // 2] if tables else None


def silent(name: str, servo: int) -> str:
    return (
        f"{name} (servo {servo}) does not answer: check the port, the power supply and its cable, "
        "and that no two servos share an id."
    )


def servo_trouble(name: str, table: bytes) -> str:
    if sts3215.MODEL.decode(table) != sts3215.MODEL_NUMBER or sts3215.MODE.decode(table) != 0:
        return f"{name} is not an STS3215 in position mode: set it up with lerobot-setup-motors."
    supply, low, high = (
        r.decode(table) / 10 for r in (sts3215.VOLTAGE, sts3215.LOWEST_VOLTAGE, sts3215.HIGHEST_VOLTAGE)
    )
    if supply > high > 0 or supply < low:
        return f"{name} gets {supply} V, but takes {low} to {high} V: use the power supply that belongs to this arm."
    return ""


def calibration_trouble(name: str, table: bytes, expected: ServoCalibration) -> str:
    registers = (sts3215.HOMING_OFFSET, sts3215.LOWEST_POSITION, sts3215.HIGHEST_POSITION)
    stored, position = tuple(register.decode(table) for register in registers), sts3215.POSITION.decode(table)
    if stored != expected[2:]:
        return (
            f"{name} holds the offset and range {stored}, but the calibration file says {expected[2:]}: "
            "set calibration to this arm's own file, or run lerobot-calibrate."
        )
    if not expected.range_min - _PAST_THE_RANGE <= position <= expected.range_max + _PAST_THE_RANGE:
        return (
            f"{name} is at {position}, far outside its range of {expected.range_min} to {expected.range_max}: "
            "run lerobot-calibrate again, starting with every joint in the middle of its range."
        )
    return ""


def sound_tables(bus: ServoBus, calibration: Calibration) -> list[bytes]:
    """Every servo's registers, or an error for the first thing that is wrong."""
    tables = []
    for name, expected in zip(so101.NAMES, calibration.servos):
        if (table := read_table(bus, expected.id)) is None:
            raise DeviceError(silent(name, expected.id))
        if trouble := servo_trouble(name, table) or calibration_trouble(name, table, expected):
            raise DeviceError(trouble)
        tables.append(table)
    return tables
