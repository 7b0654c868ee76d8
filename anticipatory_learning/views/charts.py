"""A life over time, as SVG."""

import io
from collections.abc import Mapping
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from anticipatory_learning.acting.playing import PlayStep
from anticipatory_learning.rules.learner import RuleLearner
from anticipatory_learning.rules.navigation import Navigator
from anticipatory_learning.sample import Sample
from anticipatory_learning.views.life import Life

_POINTS, _ROWS = 400, 20_000
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": "cycler(color=['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'])",
}


def learning_curves(learner: RuleLearner) -> list[str]:
    steps, rules, held = np.reshape(learner.history, (-1, 3)).T
    return [_chart("Share of recent predictions that held", {"": (steps, held)}), _chart("Rules", {"": (steps, rules)})]


def over_time(life: Life) -> tuple[int, list[str]]:
    """The number of steps, and the charts. Pain is the worst of every step; the rest is of evenly spaced ones."""
    with life.journal() as journal:
        count = len(journal)
        if life.stack == "eye_hand":
            return count, [_chart("Worst pain", {"": journal.worst("pain", _POINTS)})]
        kind: Any = Sample if life.stack == "ecosystem" else PlayStep
        pain = journal.worst(f"json_extract(sample, '$[{kind._fields.index('pain')}]')", _POINTS)
        columns = dict(zip(kind._fields, zip(*journal.spaced(_ROWS))))

    def means(name: str, where: Any = True) -> tuple[Any, Any]:
        numbers, values = (np.array(columns.get(key, ()), float) for key in ("number", name))
        wanted, width = np.isfinite(values) & where, max(count / _POINTS, 1 if name == "charge" else 20)
        sums, counts = (np.bincount((numbers[wanted] / width).astype(int), own) for own in (values[wanted], None))
        return np.flatnonzero(counts) * width, sums[counts > 0] / counts[counts > 0]

    if life.stack == "play":
        titles = {"error": "The self-model's error", "behaviours": "Stored behaviours"}
        charts = [_chart(title, {"": means(name)}) for name, title in titles.items()]
    else:
        ruling, own = np.array(columns.get("motivation", ())), np.array(columns.get("own", ()), bool)
        felt = {name: means("satisfaction", (ruling == name) & own) for name in sorted(set(ruling.tolist()))}
        charts = [_chart("Satisfaction", felt), _chart("Battery", {"": means("charge")})]
    return count, [*charts, _chart("Worst pain", {"": pain})]


def map_of(navigator: Navigator) -> str:
    chart = navigator.chart
    with matplotlib.rc_context(_STYLE):
        axes = _axes("The map (m)")
        for name, where in (("visited", np.isfinite(chart.visited_at)), ("touched", chart.solid)):
            points = chart.point(np.nonzero(where))
            axes.scatter(points.real, points.imag, 30, marker="s", label=name)
        if chart.dock:
            axes.scatter(chart.dock[0].real, chart.dock[0].imag, 200, marker="*", label="dock")
        axes.set(aspect="equal")
        axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        return _svg(axes)


def _chart(title: str, lines: Mapping[str, tuple[Any, Any]]) -> str:
    with matplotlib.rc_context(_STYLE):
        axes = _axes(title)
        drawn = [axes.plot(*line, "." if name else "-", linewidth=1.2, markersize=3)[0] for name, line in lines.items()]
        axes.set(xlabel="steps")
        axes.update_datalim([(0, 0)])
        if any(lines):
            axes.legend(drawn, list(lines), frameon=False)
        return _svg(axes)


def _axes(title: str) -> Any:
    return Figure((5.2, 2.8), layout="constrained").add_subplot(title=title)


def _svg(axes: Any) -> str:
    axes.figure.savefig(
        text := io.StringIO(), format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"])
    )
    return text.getvalue()[text.getvalue().index("<svg") :]
