"""Finds a difference between the two engines' pages that could be the reason why a check passes.

Pages differ in many harmless ways, so only those that could make a check pass wrongly count. A difference
must show in every run of each engine.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from migrator.playwright.run_results import Step, Trace
from migrator.verify.check_subjects import named_by, passes_on_absence, witnesses
from migrator.verify.page_snapshots import Key, Line, Lines, Moment, Timeline, is_action, lacking, renumbered
from migrator.verify.step_comparison import call_of

_SHOWN_LINES = 6


@dataclass(frozen=True)
class _Scene:
    """A check in one run."""

    now: Moment
    before: Sequence[Moment]
    after: Sequence[Moment]

    @property
    def lasting(self) -> Lines:
        """The nodes, without those that disappear by themselves, such as a spinner."""
        later = [{line.key for line in moment.lines} for moment in self.after]
        return [line for line in self.now.lines if all(line.key in keys for keys in later)]

    @property
    def already_passing(self) -> list[Moment]:
        """The actions before which the page would have passed the check already."""
        texts = {line.text for line in witnesses(self.now)}

        def shows(moment: Moment) -> bool:
            return bool(texts) and all(moment.texts[text] >= self.now.texts[text] for text in texts)

        return list(takewhile(shows, self.before))

    def snapshot_before(self, action: Key) -> int | None:
        return next((moment.view.look for moment in self.before if moment.key == action), None)

    def named(self, moments: Sequence[Moment]) -> dict[int, list[Line]]:
        """The nodes in these snapshots for each text that the check names, by the text's position."""
        lines = [line for moment in moments for line in moment.lines if not line.text.endswith("[no size]")]
        found = named_by(self.now.step, [line for line in lines if line.shape != "0"])
        return {at: named for at, named in enumerate(found) if named}


@dataclass(frozen=True)
class _Difference:
    # The step whose snapshot shows the difference.
    key: Key
    missing: Lines = ()
    excess: Lines = ()
    # What the browser and the emulator have, where the trees do not show it.
    words: tuple[str, ...] = ()


class Pages:
    def __init__(self, spec: str, theirs: Sequence[Trace], ours: Sequence[Trace], mask: Callable[[str], str]):
        self._spec, self._mask = spec, mask
        self._theirs, self._ours = [*map(Timeline, theirs)], [*map(Timeline, ours)]
        # All that the emulator showed at any time.
        self._shown = [
            moment.lines for run in self._ours for moment in [*run.moments.values(), run.last] if moment
        ]
        self._shown_keys = {line.key for lines in self._shown for line in lines}

    def difference(self, *, is_locked: bool) -> str:
        """Describes the first difference that matters. Empty if there is none."""
        load = ""
        for key, step in self._ours[0].steps.items():
            if step.failed:
                continue
            if is_action(step):
                load = load or self._other_load(key)
                continue
            theirs, ours = _scenes(self._theirs, key), _scenes(self._ours, key)
            if load:
                return load
            if theirs and ours and (difference := next(self._differences(theirs, ours, is_locked), None)):
                reason = f"That could be why {call_of(step)} passes, at {self._place(step)}."
                return f"{self._told(difference)}\n{reason}"
            is_due = step.kind == "web" and key in self._theirs[0].steps and passes_on_absence(step)
            if is_due and not (theirs and ours):
                return f"{self._place(step)}: the page could not be read at {call_of(step)}."
        return ""

    def first_difference(self) -> str:
        """For a test that fails on the emulator, where any difference may be the cause."""
        theirs, ours = self._theirs[0], self._ours[0]
        for key, moment in theirs.moments.items():
            own = ours.moments.get(key) if key in ours.steps else ours.last
            if missing := own and lacking([moment.lines], self._shown):
                excess = lacking([own.lines], [each.lines for each in theirs.moments.values()])
                return self._told(_Difference(key, missing, excess))
            if key not in ours.steps:
                break
        return ""

    def _other_load(self, key: Key) -> str:
        """One engine loads a document where the other updates its current document."""

        def loads(runs: Sequence[Timeline]) -> set[bool]:
            # Nothing waits before an assertion on a plain value.
            ends = (
                (scene.now, [each for each in scene.after if each.key and each.step.kind != "value"])
                for scene in _scenes(runs, key)
            )
            return {later[-1].view.document != now.view.document for now, later in ends if later}

        theirs, ours = loads(self._theirs), loads(self._ours)
        if not theirs or not ours or theirs & ours:
            return ""
        step = self._ours[0].steps[key]
        there, here = ("loads a document" if True in side else "loads no document" for side in (theirs, ours))
        headline = f"{self._place(step)}: the pages first differ after {call_of(step)}."
        return f"{headline}\nbrowser:  {there}\nemulator: {here}"

    def _differences(
        self, theirs: list[_Scene], ours: list[_Scene], is_locked: bool
    ) -> Iterator[_Difference]:
        yield from self._in_trees(theirs, ours, is_locked)
        yield from self._in_hindsight(theirs, ours)

    def _in_trees(self, theirs: list[_Scene], ours: list[_Scene], is_locked: bool) -> Iterator[_Difference]:
        check = ours[0].now
        if passes_on_absence(check.step):
            yield from self._never_there(theirs, ours)
            # If the text was seen to disappear, nodes that the emulator always lacked are not the cause.
            has_gone = all(
                scene.named(scene.before).keys() - scene.named([scene.now]).keys() for scene in ours
            )
            yield from self._missing(theirs, ours, only_changes=has_gone, may_be_late=has_gone or is_locked)
            missing, excess = renumbered(*([scene.now.subject for scene in side] for side in (theirs, ours)))
            late = {line.text for scene in ours for each in scene.after if is_locked for line in each.lines}
            if any(line.text not in late for line in missing):
                yield _Difference(check.key, missing, excess)
            return
        yield from self._there_already(theirs, ours)
        if all(scene.already_passing for scene in [*theirs, *ours]):
            # The check is that something stays, which is also true if the action has no effect.
            yield from self._missing(theirs, ours, only_changes=True, may_be_late=True)
        if not any(line.name and line.is_content for line in witnesses(check)):
            # The check says little about the page's content, so it passes on a nearly empty page.
            missing = lacking([scene.lasting for scene in theirs], self._shown)
            if 2 * len(missing) > sum(line.is_content for line in theirs[0].now.lines):
                yield _Difference(check.key, missing)

    def _missing(
        self, theirs: list[_Scene], ours: list[_Scene], *, only_changes: bool, may_be_late: bool
    ) -> Iterator[_Difference]:
        """A node that the emulator lacks cannot fail a check. `may_be_late` forgives a race."""
        now = [each.lines for scene in ours for each in [scene.now, *(scene.after if may_be_late else ())]]
        missing = self._lacking([scene.lasting for scene in theirs], now)
        if all(scene.before for scene in [*theirs, *ours]):
            earlier = [scene.before[0].lines for scene in ours]
            # What was there, and is there again, has only flickered.
            later = {line.key for scene in ours for each in scene.after for line in each.lines}
            flickered = later.intersection(line.key for lines in earlier for line in lines)
            missing = [line for line in missing if line.key not in flickered]
            if only_changes:
                all_along = {
                    line.key for scene in theirs for line in lacking([scene.before[0].lines], earlier)
                }
                missing = [line for line in missing if line.key not in all_along]
            elif gone := self._lacking([scene.before[0].lines for scene in theirs], [*earlier, *now]):
                yield _Difference(ours[0].before[0].key, gone)
        if missing:
            yield _Difference(ours[0].now.key, missing)

    def _lacking(self, theirs: Sequence[Lines], ours: Sequence[Lines]) -> Lines:
        """A toast may come and go at any time, as long as it comes."""
        return [
            line for line in lacking(theirs, ours) if not (line.is_fleeting and line.key in self._shown_keys)
        ]

    @staticmethod
    def _never_there(theirs: list[_Scene], ours: list[_Scene]) -> Iterator[_Difference]:
        """The browser showed what the check names before the actions, and the emulator did not."""
        if not all(scene.before for scene in ours):
            return
        there, here = ([scene.named(scene.before) for scene in side] for side in (theirs, ours))
        for at, lines in there[0].items():
            if all(at in each for each in there) and not any(at in each for each in here):
                yield _Difference(ours[0].before[0].key, missing=lines)

    @staticmethod
    def _there_already(theirs: list[_Scene], ours: list[_Scene]) -> Iterator[_Difference]:
        """The emulator shows what the check expects one action earlier, or in a second place."""
        check = ours[0].now
        for moment in ours[0].already_passing:
            compared = [
                scene for scene in theirs if moment.key in _keys(scene.before) and witnesses(scene.now)
            ]
            is_new = compared and not any(moment.key in _keys(scene.already_passing) for scene in compared)
            if is_new and all(moment.key in _keys(scene.already_passing) for scene in ours):
                yield _Difference(moment.key, excess=witnesses(check))
        if ".first()" in (check.step.target or "") or "nth=0" in (check.step.target or ""):
            named = [[*scene.named([scene.now]).values()] for scene in ours]
            shown = [each.lines for scene in theirs for each in [scene.now, *scene.after]]
            shapes = {line.shape for lines in shown for line in lines}
            excess = lacking([each[-1] if each else [] for each in named], shown)
            if excess := [line for line in excess if line.shape not in shapes and not line.is_fleeting]:
                yield _Difference(check.key, excess=excess)

    @staticmethod
    def _in_hindsight(theirs: list[_Scene], ours: list[_Scene]) -> Iterator[_Difference]:
        """On the emulator, the check would have passed one action earlier, or had nothing to count."""
        for key in _keys(ours[0].before):
            if not all(scene.snapshot_before(key) in scene.now.view.met for scene in ours):
                break
            if all(scene.snapshot_before(key) in scene.now.view.unmet for scene in theirs):
                yield _Difference(key, words=("the check would still fail", "the check would already pass"))
        if all(scene.now.view.kin for scene in theirs) and all(scene.now.view.kin == "" for scene in ours):
            kin = f"a <{theirs[0].now.view.kin}> that the check does not match"
            yield _Difference(ours[0].now.key, words=(kin, "no such element"))

    def _told(self, difference: _Difference) -> str:
        step = (self._theirs[0].steps | self._ours[0].steps)[self._first_step(difference)]
        when = "before" if is_action(step) else "at"
        told = [f"{self._place(step)}: the pages first differ {when} {call_of(step)}."]
        told += map(" ".join, zip(("browser: ", "emulator:"), difference.words, strict=False))
        for side, lines in (("browser only: ", difference.missing), ("emulator only:", difference.excess)):
            # Nodes with a name are more informative.
            texts = list(dict.fromkeys(line.text for line in sorted(lines, key=lambda line: not line.name)))
            told += [self._mask(f"{side} {text}") for text in texts[:_SHOWN_LINES]]
            told += [f"{side} {len(texts) - _SHOWN_LINES} more"] * (len(texts) > _SHOWN_LINES)
        return "\n".join(told)

    def _first_step(self, difference: _Difference) -> Key:
        """The earliest step from which the snapshots differ in this way."""
        theirs, ours = self._theirs[0].moments, self._ours[0].moments
        earlier = [key for key in takewhile(lambda key: key != difference.key, ours) if key in theirs]

        def differs(key: Key) -> bool:
            there, here = theirs[key].texts, ours[key].texts
            return any(there[line.text] > here[line.text] for line in difference.missing) or any(
                here[line.text] > there[line.text] for line in difference.excess
            )

        return [difference.key, *takewhile(differs, reversed(earlier))][-1]

    def _place(self, step: Step) -> str:
        return f"{self._spec}:{step.line}" if step.line else step.helper


def _scenes(runs: Sequence[Timeline], key: Key) -> list[_Scene]:
    found = ((run, run.moments.get(key)) for run in runs)
    return [_Scene(now, run.before(now), run.after(now)) for run, now in found if now]


def _keys(moments: Sequence[Moment]) -> list[Key]:
    return [moment.key for moment in moments]
