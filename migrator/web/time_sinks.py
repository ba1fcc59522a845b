"""What a suite spends its own time on, which no engine can save."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from migrator.model import TimeSink, TimeSinkCode
from migrator.web.events import Attempt, Span
from migrator.wording import grouped

_LEAST_SECONDS = 1.0
# A POST that hashes no password is answered faster than this.
_LEAST_HASHING_SECONDS = 0.1
_LOADS = ("goto", "reload")
_SUBMITS = ("click", "press", "tap")


def time_sinks(attempts: Sequence[Attempt], server: tuple[str, int]) -> Iterator[TimeSink]:
    """`server` is the file and line where the suite starts its server."""
    timelines = [sorted(attempt.spans, key=lambda span: span.start) for attempt in attempts]
    spans = [span for timeline in timelines for span in timeline]
    logins = [login for timeline in timelines for login in _logins(timeline)]
    found = [*_by_line("sleep", "waitForTimeout", spans), *_by_line("network-idle", "networkidle", spans)]
    # A suite may well test its login once or twice.
    if len(logins) > 2:
        found += _of_logins(logins)
    loads = [span for each in attempts if each.has_dev_server for span in each.spans if span.name in _LOADS]
    if loads:
        found.append(TimeSink("dev-server", *server, _seconds(loads), len(loads)))
    return (sink for sink in found if sink.seconds >= _LEAST_SECONDS)


def _seconds(spans: Iterable[Span]) -> float:
    return round(sum(span.end - span.start for span in spans), 1)


def _by_line(code: TimeSinkCode, name: str, spans: Sequence[Span]) -> Iterator[TimeSink]:
    lines = grouped((span for span in spans if span.name == name), lambda span: (span.file, span.line))
    return (TimeSink(code, *place, _seconds(waits), len(waits)) for place, waits in lines.items())


def _logins(timeline: Sequence[Span]) -> Iterator[list[Span]]:
    """The spans of each login: from loading a form with a password to the first wait after submitting."""
    first, has_password = 0, False
    for index, span in enumerate(timeline):
        if span.name == "goto":
            first, has_password = index, False
        elif span.name in ("fill", "type", "pressSequentially"):
            has_password |= span.types_password
        elif has_password and span.name in _SUBMITS:
            posts = len(list(takewhile(lambda later: later.name == "post", timeline[index + 1 :])))
            waits = [
                later
                for later in timeline[index + 1 + posts : index + 2 + posts]
                if later.name.startswith(("wait", "networkidle", "to", "not."))
            ]
            yield [*timeline[first : index + 1 + posts], *waits]
            first, has_password = index + 1 + posts + len(waits), False


def _of_logins(logins: Sequence[Sequence[Span]]) -> Iterator[TimeSink]:
    fields = [next(span for span in login if span.types_password) for login in logins]
    [(place, _)] = Counter((span.file, span.line) for span in fields).most_common(1)
    seconds = sum(max(span.end for span in login) - login[0].start for login in logins)
    yield TimeSink("login", *place, round(seconds, 1), len(logins))
    posts = [
        span
        for login, field in zip(logins, fields, strict=True)
        for span in login
        if span.name == "post" and span.start > field.start and span.end - span.start > _LEAST_HASHING_SECONDS
    ]
    yield TimeSink("password-hashing", *place, _seconds(posts), len(posts))
