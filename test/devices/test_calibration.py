import json

import numpy as np
import pytest

from anticipatory_learning.devices import so101
from anticipatory_learning.devices.calibration import read_calibration
from anticipatory_learning.errors import InputError
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION


def write(path, edit=lambda entries: None, encoding="utf-8"):
    entries = json.loads(SIMULATED_CALIBRATION.as_json())
    edit(entries)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(entries), encoding=encoding)
    return str(path)


def test_a_real_lerobot_file_puts_zero_at_mid_range_and_closed_at_the_lowest_tick(shared):
    calibration = read_calibration(str(shared / "lerobot-calibration.json"))
    angles = calibration.angles(np.array([2067, 2045.5, 1984 + 4095 / 4, 2029, 2047, 1726]))
    assert angles == pytest.approx([0, 0, np.pi / 2, 0, 0, so101.JAWS_CLOSED])


def test_a_reversed_joint_counts_the_other_way(tmp_path):
    calibration = read_calibration(write(tmp_path / "arm.json"), (-1, 1, 1, 1, 1, 1))
    assert calibration.ticks(np.array([0.5, 0, 0, 0, 0, 0]))[0] == 2025 - 326


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_a_windows_editor_reads_the_same(tmp_path, encoding):
    assert read_calibration(write(tmp_path / "arm.json", encoding=encoding)).servos == SIMULATED_CALIBRATION.servos


def test_lerobots_only_follower_is_found_and_two_are_ambiguous(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_LEROBOT_CALIBRATION", str(tmp_path))
    with pytest.raises(InputError, match="no follower calibration"):
        read_calibration("")
    write(tmp_path / "robots/so101_follower/left.json")
    assert read_calibration("").ids == [1, 2, 3, 4, 5, 6]
    write(tmp_path / "robots/so_follower/right.json")
    with pytest.raises(InputError, match=r"left\.json.*right\.json"):
        read_calibration("")


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda entries: entries.pop("elbow_flex"), "elbow_flex"),
        (lambda entries: entries["gripper"].update(range_min=4000), "gripper"),
        (lambda entries: entries["wrist_roll"].update(id="five"), "wrist_roll"),
        (lambda entries: entries["wrist_roll"].update(id=1), "same id"),
    ],
)
def test_a_faulty_file_is_refused_by_joint(tmp_path, edit, named):
    with pytest.raises(InputError, match=named):
        read_calibration(write(tmp_path / "arm.json", edit))
