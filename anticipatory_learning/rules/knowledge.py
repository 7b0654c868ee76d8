"""One step of learning: judge the rules that applied, remember the step, and evolve what it disproved."""

from collections.abc import Hashable
from functools import partial

from anticipatory_learning.rules import pruning
from anticipatory_learning.rules.combinations import Combinations
from anticipatory_learning.rules.doubt import Doubts
from anticipatory_learning.rules.evidence import Evidence, bits_of
from anticipatory_learning.rules.evolution import evolve
from anticipatory_learning.rules.exploration import Explorer, is_broadly_new
from anticipatory_learning.rules.fitness import Candidate, Fitness, Lore
from anticipatory_learning.rules.graph import Niche, RuleGraph
from anticipatory_learning.rules.layout import Layout
from anticipatory_learning.rules.model import Model, Response, edited, likeliest
from anticipatory_learning.rules.novelty import BESIDE, Novelty
from anticipatory_learning.rules.rule import Rule
from anticipatory_learning.rules.settings import RuleSettings
from anticipatory_learning.rules.state import (
    BACKGROUND,
    ENDED,
    HURT,
    MOST_ALIKE,
    Sample,
    State,
    Subject,
    changes,
    differences,
    disagreements,
)
from anticipatory_learning.rules.trust import Trust

_MOST_PATIENCE, _MOST_ERRATIC_PATIENCE, _URGENCY = 128, 4096, 8
_MOST_MATES = 6
_REPEATS_TO_OVERTURN = 3


class Knowledge:
    def __init__(
        self, layout: Layout, graph: RuleGraph, settings: RuleSettings, barred: list[frozenset[Subject]]
    ) -> None:
        self.layout, self.graph, self._settings, self._barred = layout, graph, settings, barred
        self.movable: set[int] = set()
        self.entered: dict[int, set[int]] = {}
        self.first_picture: bytes | None = None
        self.evidence = [
            Evidence(layout, settings.memory, self.movable, lambda subject, barred=subjects: subject not in barred)  # type: ignore[misc]
            for subjects in barred
        ]
        self.trust = Trust(len(barred), graph.is_steered)
        self.novelty = Novelty(layout)
        self.doubts = Doubts(self.novelty, self.evidence)
        self.explorer = Explorer(
            graph, self.novelty, Combinations(graph, self.evidence), len(barred), self.doubts, settings.drive
        )
        self.patience: dict[Niche, tuple[int, int]] = {}
        """For a noisy niche: surprises since its last generation, and how many the next one waits for."""
        self._pain = layout.pain
        self._newest_rows = sum(1 << thing * settings.memory for thing in range(MOST_ALIKE))

    def learn(self, before: State, action: int, after: State) -> bool:
        """Returns whether the prediction held."""
        graph, trust = self.graph, self.trust
        graph.steps += 1
        changed = changes(before, after)
        self._notice_movement(before, after, changed)
        self._notice_ending(before, after)
        model, revision = graph.model(), graph.revision
        said = model.respond(before).get(action, [])
        foreseen = edited(before, likeliest(said))
        wrong = disagreements(before, foreseen, after) - self._barred[action] if foreseen != after else set()
        executed = self._execute(before, action, after, said)
        failed = {rule.genes.result.subject for rule, held in executed if rule.genes and not held}
        wrong |= {subject for subject in failed if trust.exact(subject)}
        surprising = wrong - trust.erratic
        steady_model = graph.model(trust.erratic) if trust.erratic else model
        prospect = self.explorer.prospect(before, action, steady_model.respond(before))
        self.explorer.learn(action, prospect, bool(surprising))
        self.explorer.appraise(prospect, bool(wrong), bool(surprising))
        sample = Sample(before, after, graph.steps)
        suspicious, changed_at = self._look_into(steady_model, sample, action, prospect, surprising)
        repeat = any(not trust.exact(subject) for subject in surprising)
        if repeat or prospect is not None:
            self._mark(before, action, repeat)
            self.explorer.combinations.mark(before, action)
        if suspicious or repeat:
            self.explorer.reconsider()
        trust.count(action, before, after, changed)
        trust.surprises.update(wrong)
        contradicted, recurred = self._remember(sample, action, changed.keys() | failed)
        if changed_at is not None:
            self._start_afresh(action, changed_at)
        elif wrong or contradicted or trust.noisy:
            self._review_trust(wrong | contradicted)
            for subject in sorted(wrong | failed):
                self._respond_to_surprise((action, subject), urgent=recurred and subject in surprising)
            if any(map(trust.unproven, wrong)):
                self.doubts.retry(before, action)
                self.explorer.reconsider()
        if not recurred:
            self._notice_entries(before, after, changed)
        self._prune(grown=graph.revision != revision)
        if graph.revision != revision:
            executed = self._outcomes(before, action, after, graph.model().respond(before).get(action, []))
        graph.advance(executed)
        return not surprising

    def refocus(self) -> None:
        """Contexts are made of the steady subjects, so they are marked anew when those change."""
        self.novelty.focus(self.movable, self.trust.erratic)
        self.explorer.noisy = self.trust.noisy
        self.explorer.refocus(self.trust.erratic)

    def adopt(self, action: int, samples: list[Sample], room: int = 0) -> None:
        """Makes these the action's evidence, thinned if they would not leave this much room."""
        keep = self._settings.memory - room
        if len(samples) > keep:
            samples = pruning.thinned(samples, keep, partial(self._kind, action))
        self.evidence[action].replace(samples)

    def slots_of(self, rule: Rule) -> set[int]:
        """Which of its action's remembered samples bear it out."""
        evidence = self.evidence[rule.action]
        if not rule.genes:
            return set()
        hits = Fitness(evidence, rule.genes.result.subject, True, frozenset(), Lore()).judge(rule.genes).hits
        return {row % evidence.capacity for row in bits_of(hits)}

    def _look_into(
        self, model: Model, sample: Sample, action: int, prospect: int | None, surprising: set[Subject]
    ) -> tuple[bool, int | None]:
        """Whether a suspicion has arisen that the action has changed, and at which step it did, if that is proved."""
        fickle = self.trust.fickle() if surprising or self.doubts.open else frozenset()
        startled = bool(surprising - fickle)
        suspicious = startled and not is_broadly_new(prospect) and self.doubts.suspect(model, sample, action)
        return suspicious, self.doubts.review(sample, action, startled if prospect is None else None, fickle)

    def _remark(self) -> None:
        self.refocus()
        for action, evidence in enumerate(self.evidence):
            for state in evidence.outcomes:
                self._mark(state, action)

    def _mark(self, state: State, action: int, repeat: bool = False) -> None:
        self.novelty.mark((context for _, group in self.novelty.contexts(state) for context in group), action, repeat)

    def _notice_movement(self, before: State, after: State, changed: dict[Subject, list[int]]) -> None:
        if self.first_picture is None:
            self.first_picture = before[0]
        colours = {before[0][cell] for cells in changed.values() for cell in cells if cell >= 0}
        colours.update(subject for subject in changed if subject > 0)
        if not self.graph.standpoint:  # a new episode may be laid out differently
            for cell in differences((self.first_picture, ()), (before[0], ())):
                colours.update((self.first_picture[cell], before[0][cell]))
        colours.discard(BACKGROUND)
        if not colours <= self.movable:
            self.movable |= colours
            self._remark()

    def _notice_ending(self, before: State, after: State) -> None:
        dead_ends, end = self.graph.dead_ends, (after[0], (*after[1][:ENDED], 0, 0))
        dead_ends.discard(before)
        if (
            after[1][ENDED]
            and len(dead_ends) < self._settings.memory
            and not any(end in e.outcomes for e in self.evidence)
        ):
            dead_ends.add(end)

    def _notice_entries(self, before: State, after: State, changed: dict[Subject, list[int]]) -> None:
        """A thing that has moved onto a second colour is no longer presumed to need the first."""
        for colour, cells in changed.items():
            if colour > 0 and colour in before[0]:
                known = self.entered.setdefault(colour, set())
                count = len(known)
                known.update(
                    before[0][cell] for cell in cells if after[0][cell] and before[0][cell] not in self.trust.erratic
                )
                if count < 2 <= len(known):
                    for action in range(len(self.evidence)):
                        self._evolve((action, colour))

    def _outcomes(
        self, before: State, action: int, after: State, said: list[tuple[Response, int]]
    ) -> list[tuple[Rule, bool]]:
        """Each rule that applied, and whether its result held."""
        found = []
        for response, place in said:
            for rule in response.rules:
                assert rule.genes
                write = rule.genes.result.write(self.layout, before, place)
                found.append((rule, write is not None and rule.genes.result.held(after, place, write)))
        return found or [(self.graph.default(action), disagreements(before, before, after) <= self.trust.erratic)]

    def _execute(
        self, before: State, action: int, after: State, said: list[tuple[Response, int]]
    ) -> list[tuple[Rule, bool]]:
        executed = self._outcomes(before, action, after, said)
        for rule, held in executed:
            self.graph.execute(rule, held)
        return executed

    def _remember(self, sample: Sample, action: int, involved: set[Subject]) -> tuple[set[Subject], bool]:
        """Returns the subjects on which this contradicts an earlier step, and whether it repeats one."""
        evidence, trust = self.evidence[action], self.trust
        earlier = evidence.outcomes.get(sample.before, [])
        recurred = sample.after in earlier[-_REPEATS_TO_OVERTURN:]
        contradicted = disagreements(sample.before, earlier[-1], sample.after) if earlier else set()
        contradicted -= self._barred[action]
        trust.contradictions.update((action, subject) for subject in contradicted)
        if earlier:
            trust.repeats.update(involved - contradicted)
        if recurred and not trust.noisy:
            return contradicted, True
        if len(evidence.samples) == evidence.capacity:
            self.adopt(action, evidence.samples, room=evidence.capacity // 2)
        evidence.add(sample)
        return contradicted | self._overturn(action, sample), recurred

    def _overturn(self, action: int, sample: Sample) -> set[Subject]:
        """In an otherwise lawful world, a new outcome that keeps coming is a local change and not noise."""
        evidence, contradictions = self.evidence[action], self.trust.contradictions
        outcomes = evidence.outcomes[sample.before]
        old, new = outcomes[:-_REPEATS_TO_OVERTURN], outcomes[-_REPEATS_TO_OVERTURN:]
        if not old or len(set(old)) > 1 or set(new) != {sample.after} or old[0] == sample.after or old[0][1][HURT]:
            return set()
        subjects = disagreements(sample.before, old[0], sample.after)
        if any(contradictions[action, subject] > _REPEATS_TO_OVERTURN for subject in subjects):
            return set()
        contradictions.subtract((action, subject) for subject in subjects)
        evidence.replace([s for s in evidence.samples if s.before != sample.before or s.after == sample.after])
        for subject in sorted(subjects):
            self.graph.remove(list(self.graph.niches.get((action, subject), [])))
            self._evolve((action, subject))
        return subjects

    def _kind(self, action: int, sample: Sample) -> Hashable:
        """Samples are alike when the same rules apply among the same neighbours."""
        responses = self.graph.model(self.trust.erratic).respond(sample.before)
        rules = tuple(rule.id for response, _ in responses.get(action, []) for rule in response.rules)
        contexts = self.novelty.active_contexts(sample.before, responses)
        fenced = any(
            rule.genes and rule.genes.exceptions
            for s in self.evidence[action].changes_of
            for rule in self.graph.niches.get((action, s), [])
        )
        return rules, *[c for c in contexts if c[0] <= BESIDE or (fenced and not rules)]

    def _review_trust(self, subjects: set[Subject]) -> None:
        trust = self.trust
        everything = trust.is_review_due()
        if not (subjects or everything):
            return
        niches = [(action, subject) for action, evidence in enumerate(self.evidence) for subject in evidence.changes_of]
        was_exact, erratic = [trust.exact(subject) for _, subject in niches], trust.erratic
        trust.review(None if everything else subjects)
        self.explorer.noisy = trust.noisy
        if trust.erratic != erratic:
            self._remark()
        for niche, exact in zip(niches, was_exact):
            if trust.exact(niche[1]) != exact:
                self._evolve(niche)
                if niche[1] not in trust.noisy:
                    self._ask_again(niche)

    def _ask_again(self, niche: Niche) -> None:
        """Under noise one or two examples no longer pay for a rule, so the steps that gave them are tried again."""
        action, subject = niche
        evidence, model = self.evidence[action], self.graph.model()
        for sample, changed in zip(evidence.samples, evidence.changes):
            if subject in changed and subject in disagreements(
                sample.before, model.predict(sample.before, action), sample.after
            ):
                self._mark(sample.before, action, repeat=True)
        self.explorer.reconsider()

    def _respond_to_surprise(self, niche: Niche, urgent: bool) -> None:
        """Noise surprises for ever, so each generation that it brings about in vain doubles the wait."""
        surprises, patience = self.patience.get(niche, (0, 1))
        if surprises + 1 < (patience // _URGENCY if urgent else patience) and not self.trust.exact(niche[1]):
            self.patience[niche] = surprises + 1, patience
            return
        erratic = niche[1] in self.trust.erratic
        eager = (self._evolve(niche) and not erratic) or niche[1] == self._pain
        self.patience[niche] = (
            0,
            1 if eager else min(2 * patience, _MOST_ERRATIC_PATIENCE if erratic else _MOST_PATIENCE),
        )

    def _evolve(self, niche: Niche) -> bool:
        action, subject = niche
        evidence = self.evidence[action]
        if not evidence.allowed(subject):
            return False
        lore = Lore(self.graph.place_tests(subject), self.entered.get(subject, ()))
        fitness = Fitness(evidence, subject, self.trust.exact(subject), self.trust.erratic, lore)
        population = [rule.genes for rule in self.graph.niches.get(niche, []) if rule.genes]
        mates = [rule.genes for rule in self.graph.neighbourhood()[:_MOST_MATES] if rule.genes]
        survivors = evolve(fitness, population, mates, self._newest_rows << max(len(evidence.samples) - 1, 0))

        def first_step(candidate: Candidate) -> int:
            return min(evidence.samples[row % evidence.capacity].step for row in bits_of(candidate.hits))

        return self.graph.repopulate(niche, survivors, first_step)

    def _start_afresh(self, action: int, since: int) -> None:
        """The action has changed: what it did before is forgotten, except where it hurt."""
        evidence = self.evidence[action]
        evidence.replace([sample for sample in evidence.samples if sample.step >= since or sample.after[1][HURT]])
        self.graph.remove([r for r in self.graph.rules.values() if r.action == action and r.genes])
        self.trust.forget(action)
        self.trust.review()
        self.novelty.forget(action)
        self.patience.clear()
        self._remark()
        for other, remembered in enumerate(self.evidence):
            for subject in sorted(remembered.changes_of):
                self._evolve((other, subject))

    def _prune(self, grown: bool) -> None:
        doomed = pruning.disused(self.graph, self._settings.least_applicability, self._pain)
        if grown and not doomed:
            doomed = pruning.over_budget(self.graph, self._settings.most_rules, self._pain)
        for action in {rule.action for rule in doomed}:
            # A rule's evidence goes with it, or the next generation would bring it straight back.
            evidence, slots = self.evidence[action], set[int]()
            for rule in doomed:
                if rule.action == action:
                    slots.update(self.slots_of(rule))
            evidence.replace([s for slot, s in enumerate(evidence.samples) if slot not in slots or s.after[1][HURT]])
        self.graph.remove(doomed)
