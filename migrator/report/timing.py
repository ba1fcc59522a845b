"""A web app's timings for reports: the waits that remain under `exec`, and each spec on both engines."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from migrator.model import Plan, TimeSink, TimeSinkCode
from migrator.wording import count, grouped

SHOWN_SINKS = 8
# What is counted, and its usual fix.
_WORDING: dict[TimeSinkCode, tuple[str, str]] = {
    "login": ("login", "Log in once, in a set-up project, and start tests from its `storageState`."),
    "password-hashing": (
        "slow password check",
        "Give the test server a cheap password hash, such as bcrypt at its lowest cost.",
    ),
    "sleep": ("fixed sleep", "Assert on what the sleep waits for, or move time with `page.clock`."),
    "network-idle": ("`networkidle` wait", "Assert on what the test needs next."),
    "dev-server": (
        "development server page load",
        "Have `webServer` serve a build, such as with `vite preview` or `next start`.",
    ),
}


@dataclass(frozen=True, slots=True)
class Advice:
    sink: TimeSink
    subject: str
    fix: str


@dataclass(frozen=True, slots=True)
class SpecTime:
    spec: str
    browser: float
    emulator: float


def joined(sinks: Iterable[TimeSink]) -> tuple[TimeSink, ...]:
    """One sum for each cause and line, the costliest first."""
    sums = (
        replace(
            same[0],
            seconds=round(sum(sink.seconds for sink in same), 1),
            count=sum(sink.count for sink in same),
        )
        for same in grouped(sinks, lambda sink: (sink.code, sink.file, sink.line)).values()
    )
    return tuple(sorted(sums, key=lambda sink: -sink.seconds))


def advice(plan: Plan) -> list[Advice]:
    sinks = joined(plan.web.time_sinks if plan.web else ())[:SHOWN_SINKS]
    return [Advice(sink, count(sink.count, _WORDING[sink.code][0]), _WORDING[sink.code][1]) for sink in sinks]


def spec_times(plan: Plan) -> list[SpecTime]:
    """The times of proven tests, the slowest spec first."""
    proven = [(test.spec, test.verify) for test in plan.tests if test.verify and test.verify.projects]
    times = (
        SpecTime(spec, sum(run.original_seconds for _, run in runs), sum(run.seconds for _, run in runs))
        for spec, runs in grouped(proven, lambda each: each[0]).items()
    )
    return sorted(times, key=lambda each: -each.browser)
