"""Decides whether a test lost its subject to the network rule.

An app makes requests of its own accord, and carries on when they fail. A test depends on a host
when its code or its run singles that host out. One that fails is told of every refusal.
"""

import re
from collections.abc import Iterable, Sequence

from migrator.model import PlannedTest
from migrator.playwright.outcomes import Step, TestRun


def lost_subject(test: PlannedTest, runs: Sequence[TestRun], snapshots: Iterable[str]) -> str:
    """Why a pass under the rule shows nothing; empty if it does."""
    refusals = [refusal for run in runs for refusal in run.refused]
    causes = [f"it points the app at {host}" for host in test.pointed_hosts]
    causes += [f"its {each.variable} points the app at {each.host}" for each in refusals if each.variable]
    if own := [each.host for each in refusals if not each.earlier or each.host in test.named_hosts]:
        steps = (step for run in runs if run.trace for step in run.trace.steps)
        seen = set(re.findall(r"[\w-]+(?:\.[\w-]+)*", " ".join([*snapshots, *map(_text_of, steps)]).lower()))
        causes += [f"it names {host}" for host in own if host in test.named_hosts or host in seen]
    if not causes:
        return ""
    return (
        f"It passes, but {causes[0]}, which --verify refuses to reach. So it may have checked a fallback. "
        "Pass --allow-network to run it against that host."
    )


def refusal_note(runs: Sequence[TestRun]) -> str:
    """To add to the message of a test that did not verify."""
    hosts = ", ".join(refused_hosts(runs))
    return (
        hosts and f"--verify refused to reach {hosts} while it ran. If it needs that, pass --allow-network."
    )


def background_notice(verified: Sequence[TestRun]) -> str:
    hosts = ", ".join(refused_hosts(verified))
    return hosts and (
        f"Requests to {hosts} were refused during tests that verified. None of them names such a host, "
        "so the requests count as the app's own. --allow-network lets them through."
    )


def refused_hosts(runs: Sequence[TestRun]) -> list[str]:
    return sorted({each.host for run in runs for each in run.refused if not each.earlier})


def _text_of(step: Step) -> str:
    own = (step.target, step.args, step.value)
    return " ".join([*filter(None, own), *map(_text_of, step.inner)])
