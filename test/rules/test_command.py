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
    assert main(["learn", "rig", "--steps", "150", "--goal", "blue", "4", "2"]) == 0
    assert "The blue thing is at (4, 2)" in capsys.readouterr().out
