"""report, rules and replay, on whole and on broken run directories."""

import json
import re
import shutil
from html.parser import HTMLParser

import networkx
import pytest

from anticipatory_learning.acting.settings import ACTIONS
from anticipatory_learning.cli.main import main
from anticipatory_learning.table import Table
from anticipatory_learning.views import table_scene
from anticipatory_learning.views.graph_layout import GraphLayout
from anticipatory_learning.views.growth import Growth
from anticipatory_learning.views.life import Life
from benchmarks.recorded import ecosystem_run, eye_hand_run

NAME = '</title></svg><script>$x_$ & "bleu" \\ é'


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    return {"eye_hand": eye_hand_run(folder / "a b?#", block=NAME).path, "ecosystem": ecosystem_run(folder / "c").path}


@pytest.fixture
def anticipate(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        return capsys.readouterr()[status]

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.links = [], "", []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name.endswith(("src", "href"))]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(("stack", "words"), [("eye_hand", [NAME, "Worst pain"]), ("ecosystem", ["Battery", "roam"])])
def test_a_report_stands_alone_and_keeps_names_as_text(runs, anticipate, tmp_path, stack, words):
    before = contents(runs[stack])
    anticipate("report", runs[stack], "--output", "page.html")
    page = Page(tmp_path / "page.html")
    assert all(word in page.text for word in words)
    assert page.tags.count("script") == 1
    assert all(link.startswith("#") for link in page.links)
    assert contents(runs[stack]) == before


def test_rules_are_filtered_explained_and_exported(runs, anticipate, tmp_path):
    run = runs["eye_hand"]
    listed = anticipate("rules", run, "--action", "east", "--containing", "RED x+1", "--reliability", "1").splitlines()
    assert len(listed) > 1 and all("/ east /" in line and "x+1" in line for line in listed[:-1])
    assert "did you mean 'east'" in anticipate("rules", run, "--explain", "easd", status=1)
    assert "no step 999" in anticipate("rules", run, "--explain", "east", "--at", 999, status=1)

    told, steps = anticipate("rules", run, "--plan", NAME, 2, 2, "--at", 1), list(Life(run).steps())
    reasons = re.findall(r"/ (\w+) /.*\n +held .* as in steps (\d+)", told)
    assert len(reasons) > 3 and all(ACTIONS[steps[int(step) - 1].action] == action for action, step in reasons)

    for suffix in ("graphml", "json", "dot"):
        anticipate("rules", run, "--export", f"graph.{suffix}")
    learner, graph = Life(run).learner(), networkx.read_graphml(tmp_path / "graph.graphml", int)
    assert dict(graph.nodes(data="label")) == {rule.id: str(rule) for rule in learner.rules}
    assert set(graph.edges) == set(learner.edges)
    assert len(json.loads((tmp_path / "graph.json").read_text())["edges"]) == len(learner.edges)
    assert (tmp_path / "graph.dot").read_text().count(" -> ") == len(learner.edges)


@pytest.mark.parametrize("stack", ["eye_hand", "ecosystem"])
def test_a_replay_gives_the_same_rules(runs, anticipate, stack):
    anticipate("replay", runs[stack], "--output", "again")
    assert anticipate("rules", "again") == anticipate("rules", runs[stack])
    assert "name a new directory" in anticipate("replay", runs[stack], "--output", "again", status=1)


def test_a_replay_takes_other_settings(runs, anticipate):
    anticipate("replay", runs["eye_hand"], "most_rules=12", "--output", "small")
    assert Life("small").learner().rule_count <= 12 < Life(runs["eye_hand"]).learner().rule_count
    assert "did you mean 'most_rules'" in anticipate("replay", runs["eye_hand"], "most_rule=1", status=1)


@pytest.mark.parametrize("command", [["report"], ["rules", "--explain", "east"], ["replay", "--output", "again"]])
@pytest.mark.parametrize("harm", ["empty", "run.json", "experiences.sqlite", "rule_learner.json.gz", "only run.json"])
def test_a_broken_run_gets_one_line_and_is_left_alone(runs, anticipate, tmp_path, command, harm):
    run = shutil.copytree(runs["eye_hand"], tmp_path / "run")
    for path in list(run.iterdir()):
        if path.name == harm:
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        elif harm == "empty" or (harm == "only run.json" and path.name != "run.json"):
            path.unlink()
    before = contents(run)
    message = anticipate(command[0], run, *command[1:], status=1)
    assert len(message.splitlines()) == 1 and str(run) in message
    assert (contents(run), list(tmp_path.iterdir())) == (before, [run])


def test_rules_keep_their_spots_and_leave_them_to_newcomers(runs):
    rules, layout = Life(runs["eye_hand"]).learner().rules, GraphLayout()
    before = dict(layout.update(rules[:-1]))
    gone = next(rule for rule in rules if rule.action == rules[-1].action)
    before[rules[-1].id] = before.pop(gone.id)
    assert layout.update([rule for rule in rules if rule is not gone]) == before


def test_moves_are_drawn_where_they_apply_and_a_click_lists_them(runs):
    life = Life(runs["eye_hand"])
    drawn = table_scene.eye_hand(
        life.learner(), GraphLayout(), next(life.steps()).before, Table(), [], (*Table().point(4, 0), 0)
    )
    parts = {(part.layer, part.number): part for part in drawn}
    assert len(parts) == len(drawn)
    assert 70 <= len(parts["rules here", 0].points) / 6 <= 80  # of the table's 80 moves; the block's cell is left out
    assert ["/ south /" in parts["clicked", 0].text, "/ east /" in parts["clicked", 0].text] == [True, False]


@pytest.mark.parametrize("stack", ["eye_hand", "ecosystem"])
def test_growth_goes_back_and_forth(runs, stack):
    def rules_at(step):
        growth.go_to(step)
        return sum(len(part.points) for part in growth.scene(GraphLayout(), None) if part.layer == "rules")

    growth = Growth(Life(runs[stack]))
    late, early, again = rules_at(10**9), rules_at(2), rules_at(growth.last - 1)
    assert early < again == late
