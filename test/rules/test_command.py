import pytest

from anticipatory_learning.cli.main import main


def test_seeds_are_lived_side_by_side_and_summed_up(capsys):
    alone = []
    for seed in range(3):
        assert main(["learn", "eye_hand", "size=3", "--seed", str(seed)]) == 0
        alone.append(int(capsys.readouterr().out.splitlines()[-1].split()[0]))
    assert main(["learn", "eye_hand", "size=3", "--seeds", "3"]) == 0
    steps = capsys.readouterr().out.splitlines()[1].split()
    assert [int(steps[index]) for index in (-3, 1, -1)] == sorted(alone)
    assert main(["learn", "eye_hand", "sise=3", "--seeds", "2"]) == 1
    assert "did you mean 'size'" in capsys.readouterr().err


def test_the_rig_goes_from_nothing_to_a_goal(capsys):
    assert main(["learn", "rig", "--goal", "blue", "9", "2"]) == 1
    assert main(["learn", "rig", "--steps", "100", "--goal", "blue", "4", "2"]) == 0
    assert "The blue thing is at (4, 2)" in capsys.readouterr().out


def test_the_manuals_own_world_is_learned(capsys, example, monkeypatch):
    monkeypatch.syspath_prepend(example("corridor.py").parent)
    assert main(["learn", "corridor:Corridor-v0"]) == 0
    assert "changes by +1" in (printed := capsys.readouterr().out) and "Nothing reachable is left" in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("hanoi discs=100000000", "from 1 to 256"),
        ("ice slip=abc", "must be a plain number"),
        ("ice slip=1,5", "from 0 to 1"),
        ("eye_hand size=5.5", "whole number"),
        ("eye_hand name=x", "Unknown eye_hand option"),
        ("rig seed=3", "--seed 3"),
        ("ecosystem --play", "are for bodies"),
        ("eye_hand --steps 99999999999", "from 0 to 10000000"),
        (f"eye_hand --model {'x' * 300}", "too long"),
    ],
)
def test_bad_options_get_one_line(capsys, words, message):
    assert main(["learn", *words.split()]) == 1
    assert message in (said := capsys.readouterr().err) and said.count("\n") == 1
