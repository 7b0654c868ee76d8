from contextlib import closing

from anticipatory_learning.sample import Place, Sample
from anticipatory_learning.storage.samples import SampleFeed, SampleJournal


def test_a_learner_gets_each_sample_once_and_in_order_whatever_messages_it_missed(tmp_path):
    place = Place(1.0, contacts=(0.2,), signs=(256,))
    samples = [
        Sample((0.5,), (0.1, 0, 1), (number,), place, motivation="roam", number=number) for number in range(1, 701)
    ]
    with closing(SampleJournal(tmp_path / "journal", writable=True)) as journal:
        journal.extend(samples)
    feed, taken = SampleFeed(tmp_path / "journal", 2), []
    for number in (2, 3, 3, 690, 700):
        feed.hear(samples[number - 1])
        while more := feed.take():
            taken += more
    assert taken == samples[2:] and feed.caught_up
