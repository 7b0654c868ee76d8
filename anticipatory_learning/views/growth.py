"""A saved model, and the same as it was after any earlier step."""

import math
from itertools import islice

from anticipatory_learning.percept import Experience
from anticipatory_learning.rules.navigation import Navigator
from anticipatory_learning.rules.settings import MapSettings
from anticipatory_learning.table import Table
from anticipatory_learning.views import arena_scene, table_scene
from anticipatory_learning.views.graph_layout import GraphLayout
from anticipatory_learning.views.life import Life
from anticipatory_learning.views.relearning import Relearning
from anticipatory_learning.views.scene import Label, Point, Scene

_STRIDE = 1.3  # most is learned early, so each turn goes this many times further


class Growth:
    """Earlier models are learned again from the journal."""

    def __init__(self, life: Life) -> None:
        self._life, self._saved, self._chosen = life, life.learner(), life.chosen("rule_learner")
        self.step = self.last = int(self._saved.notes.get("experiences", 0))
        self.frame = "base_link" if life.stack == "eye_hand" else "odom"
        self._earlier = Relearning(self._saved.action_names, self._chosen)
        final = next(life.steps(self.last - 1), None)
        self._percept, self._navigator = final.after if isinstance(final, Experience) else None, None
        if life.stack == "ecosystem":
            self._navigator = Navigator(MapSettings.pick(self._chosen), 0)
            self._navigator.load(life.run.rule_model)

    @property
    def where(self) -> str:
        return f"step {self.step} of {self.last}"

    def turn(self, way: int) -> None:
        """Forwards from the last step starts again at the first."""
        onwards = 1 if self.step == self.last else math.ceil(self.step * _STRIDE)
        self.go_to(onwards if way > 0 else math.floor(self.step / _STRIDE))

    def go_to(self, step: int) -> None:
        self.step = min(max(step, 1), self.last)
        if self.step < self._earlier.steps:
            self._earlier = Relearning(self._saved.action_names, self._chosen)
        if self.step < self.last:
            for recorded in islice(self._life.steps(self._earlier.steps), self.step - self._earlier.steps):
                self._earlier.learn(recorded)

    def scene(self, layout: GraphLayout, click: Point | None) -> Scene:
        earlier = self._earlier
        learner, percept, navigator = (
            (self._saved, self._percept, self._navigator)
            if self.step == self.last
            else (earlier.learner, earlier.percept, earlier.navigator)
        )
        if navigator:
            return arena_scene.arena(navigator, layout, click, self.where)
        if learner and percept and not percept.unformed:
            return table_scene.eye_hand(learner, layout, percept, Table.pick(self._chosen), (), click, self.where)
        return [Label("status", 0, f"Nothing is known at {self.where}.", 0.03, (0.0, 0.0, 0.2))]
