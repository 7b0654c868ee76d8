"""How often models are saved."""

from anticipatory_learning.storage.save_pace import SavePace


def test_saves_begin_soon_and_end_up_a_minute_apart():
    pace = SavePace(1000)
    assert [second for second in range(250) if pace.due(1000 + second)] == [2, 6, 14, 30, 62, 122, 182, 242]


def test_a_long_silence_brings_one_save_and_no_burst():
    pace = SavePace(0)
    assert [pace.due(now) for now in (500, 500.5, 501)] == [True, False, False]
