from pathlib import Path

import pytest

from anticipatory_learning.devices.calibration import read_calibration
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.parameters import for_node, read_parameter_file
from anticipatory_learning.worlds.rig_settings import SIMULATED_CALIBRATION


@pytest.fixture
def read(tmp_path):
    def read(text, node="arm_driver", encoding="utf-8"):
        path = tmp_path / "my robot.yaml"
        path.write_bytes(text.encode(encoding))
        return for_node(node, read_parameter_file(str(path)))

    return read


def under(node, line):
    return f"{node}:\n  ros__parameters:\n    {line}\n"


@pytest.mark.parametrize("written", ["0.5", ".5", "5e-1", "5E-1", "+0.50", "'0.5'", '" 0.5"', "0,5", "50e-2"])
def test_a_fraction_is_read_however_it_is_written(read, written):
    assert read(under("arm_driver", f"output: {written}"))["output"] == 0.5


@pytest.mark.parametrize("written", ["600", "600.", "600.0", "6e2", "6_00", "0600", "0x258", "'600'"])
def test_a_whole_number_is_read_however_it_is_written(read, written):
    value = read(under("rule_learner", f"learning_actions: {written}"), "rule_learner")["learning_actions"]
    assert (value, type(value)) == (600, int)


def test_lists_may_mix_number_forms_and_hold_pairs(read):
    corners = read(under("grid_vision", "corners: [[1, 2.5], [3e2, 4], [5, 6], ['7', 8]]"), "grid_vision")["corners"]
    assert corners == (1, 2.5, 300, 4, 5, 6, 7, 8)


@pytest.mark.parametrize("node", ["/**", "arm_driver", "/arm_driver", "/**/arm_driver"])
def test_a_node_may_be_named_in_any_of_the_usual_ways(read, node):
    assert read(under(node, "confirmed: Yes"))["confirmed"] is True


def test_one_file_may_describe_two_robots(tmp_path):
    path = tmp_path / "lab.yaml"
    path.write_text(under("/left/arm_driver", "confirmed: true") + under("/right/**", "output: 0.3"))
    assert read_parameter_file(str(path), "/left") == {"arm_driver": {"confirmed": True}}
    assert read_parameter_file(str(path), "/right") == {"/**": {"output": 0.3}}
    assert read_parameter_file(str(path), "/") == {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(read, encoding):
    text = "# größer\n" + under("arm_driver", "output: 0.4")
    assert read(text.replace("\n", "\r\n"), encoding=encoding) == read(text)


def test_the_table_is_shared_by_every_node_wherever_it_is_written(read):
    assert read(under("executor", "table_height: 0.01"), "watchdog")["table_height"] == 0.01


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (under("arm_driver", "outptu: 0.4"), "did you mean 'output'"),
        (under("arm_drive", "output: 0.4"), "did you mean 'arm_driver'"),
        (under("watchdog", "output: 0.4"), "move it under arm_driver"),
        (under("arm_driver", "output: 40"), "must be from 0.1 to 1"),
        (under("arm_driver", "output: half"), "plain number"),
        (under("arm_driver", "output: .nan"), "plain number"),
        (under("arm_driver", "output:"), "plain number"),
        (under("arm_driver", "confirmed: maybe"), "true or false"),
        (under("arm_driver", "joint_directions: [1, 1]"), "needs 6"),
        (under("arm_driver", "output: 0.4\n    output: 0.5"), "given twice"),
        (under("rule_learner", "learning_actions: 1,000"), "ambiguous"),
        (under("rule_learner", "learning_actions: 1.5"), "whole number"),
        ("arm_driver:\n  ros_parameters:\n    output: 0.4", "did you mean 'ros__parameters'"),
        ("output: 0.4", "must stand under"),
        ("arm_driver:\n\tros__parameters:", "not valid YAML"),
        ("- a list", "Line 1"),
    ],
)
def test_a_mistake_gets_one_line_with_its_remedy(read, text, message):
    with pytest.raises(InputError, match=message) as raised:
        read(text)
    assert "\n" not in str(raised.value)


def test_the_shipped_file_is_valid_and_leaves_the_arm_unconfirmed():
    parameters = read_parameter_file(str(Path(__file__).parents[2] / "config/so101.yaml"))
    assert for_node("arm_driver", parameters)["confirmed"] is False
    assert len(for_node("grid_vision", parameters)["corners"]) == 8


def test_a_tilde_spaces_and_accents_in_paths_change_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (folder := tmp_path / "mes réglages").mkdir()
    (folder / "bras é.json").write_text(SIMULATED_CALIBRATION.as_json())
    for written in ("bras é.json", "~/mes réglages/bras é.json"):
        (folder / "ç a.yaml").write_text(f"arm_driver:\n  ros__parameters:\n    calibration: {written}\n")
        found = read_parameter_file("~/mes réglages/ç a.yaml")["arm_driver"]["calibration"]
        assert read_calibration(found).servos == SIMULATED_CALIBRATION.servos


@pytest.mark.parametrize("reader", [read_parameter_file, read_calibration])
def test_an_endless_file_is_refused(reader):
    with pytest.raises(InputError, match="larger than 1 MB"):
        reader("/dev/zero")
