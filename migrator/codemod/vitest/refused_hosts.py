"""Decides whether blocking the network made a test's pass meaningless.

An app makes background requests, and continues when they fail. A test depends on a host only when its code or
its run names that host. A failing test's message lists every blocked host.
"""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from migrator.model import PlannedTest
from migrator.playwright.run_results import FileRun, Step, TestRun


def with_steps_searched(run: FileRun) -> FileRun:
    """Call before the run is cached: masking removes a host that is part of a secret."""

    def searched(test: TestRun) -> TestRun:
        seen = _names_in(map(_text_of, test.trace.steps if test.trace and test.refused else ()))
        return replace(
            test, refused=tuple(replace(each, in_steps=each.host in seen) for each in test.refused)
        )

    return replace(run, tests=tuple(map(searched, run.tests)))


def lost_subject(test: PlannedTest, runs: Sequence[TestRun], snapshots: Iterable[str]) -> str:
    """Why a pass with the network blocked proves nothing; empty if the pass counts."""
    refusals = [refusal for run in runs for refusal in run.refused]
    causes = [f"the test points the app at {host}" for host in test.pointed_hosts]
    causes += [
        f"the test's {each.variable} points the app at {each.host}" for each in refusals if each.variable
    ]
    recorded = _names_in(snapshots if refusals else ())
    causes += [
        f"the test names {each.host}"
        for each in refusals
        if each.host in test.named_hosts or (not each.earlier and (each.in_steps or each.host in recorded))
    ]
    if not causes:
        return ""
    return (
        f"The test passes, but {causes[0]}, which --verify refuses to reach. "
        "So the test may have checked a fallback. Pass --allow-network to run it against that host."
    )


def refusal_note(runs: Sequence[TestRun]) -> str:
    """To add to the message of a test that did not verify."""
    hosts = ", ".join(refused_hosts(runs))
    return hosts and f"--verify refused to reach {hosts} during the test. If needed, pass --allow-network."


def background_notice(verified: Sequence[TestRun]) -> str:
    hosts = ", ".join(refused_hosts(verified))
    return hosts and (
        f"Requests to {hosts} were refused during tests that verified. "
        "None of those tests names such a host, so the requests count as the app's own. "
        "--allow-network lets them through."
    )


def refused_hosts(runs: Sequence[TestRun]) -> list[str]:
    return sorted({each.host for run in runs for each in run.refused if not each.earlier})


def _names_in(texts: Iterable[str]) -> set[str]:
    return set(re.findall(r"[\w-]+(?:\.[\w-]+)*", " ".join(texts).lower()))


def _text_of(step: Step) -> str:
    own = (step.target, step.args, step.value)
    return " ".join([*filter(None, own), *map(_text_of, step.inner)])
