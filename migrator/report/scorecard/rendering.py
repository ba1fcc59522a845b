"""A scorecard, as text or JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict

from migrator.report.scorecard import expectation
from migrator.report.scorecard.figures import NOT_RUN, Scorecard
from migrator.wording import count, grouped, one_line, shorten

SCHEMA = 1
_SHOWN = 15


def render(card: Scorecard, format: str) -> str:
    if format == "json":
        return json.dumps({"schema": SCHEMA, "scorecard": asdict(card)}, indent=2) + "\n"
    listing = card.listing
    share = "" if card.verified_share is None else f"; {card.verified_share:.1%} of the migrated tests"
    rows = {
        "Tests": f"{card.tests}" + (f" (Playwright lists {listing.playwright})" if listing else ""),
        "Status": _counts(card.status),
        "Targets": _counts(card.targets),
        "Verification": _counts({state: n for state, n in card.verify.items() if n or state != NOT_RUN}),
        "Verified": _counts(card.verified_by_target) + share,
        "Baselines": _counts(card.baselines),
        "Assertions": _counts(card.assertions),
    }
    if card.changes is not None:
        rows["Expectation"] = f"{count(len(card.changes), 'test')} changed" if card.changes else "met"
    causes = [f"{len(c.tests):>4}  {c.state:<7}  {c.cause}  [{shorten(c.tests[0], 70)}]" for c in card.causes]
    lines = [
        *(f"{label:<14}{text}" for label, text in rows.items()),
        *_section("Causes of failure, each with one of its tests", causes),
        *_changed(card.changes or ()),
        *_section("Listed by Playwright alone", listing.missing if listing else ()),
        *_section("Not listed by Playwright", listing.extra if listing else ()),
        *_section("Errors", [f"{error.file}: {error.message}" for error in card.errors]),
        *_section("Notes", card.notices),
    ]
    return "\n".join(lines) + "\n"


def _changed(changes: Iterable[expectation.ChangedOutcome]) -> Iterator[str]:
    alike = grouped(changes, lambda each: f"Was: {each.expected or 'absent'}\nNow: {each.found or 'absent'}")
    for heading, group in alike.items():
        shown = "\n".join(map(one_line, heading.split("\n")))
        yield from _section(shown, [f"{each.spec}: {each.title}" for each in group])


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number} {key}" for key, number in counts.items())


def _section(heading: str, lines: Sequence[str]) -> list[str]:
    rest = [f"... and {len(lines) - _SHOWN} more; --format json has all"] if len(lines) > _SHOWN else []
    return ["", heading, *(f"  {one_line(line)}" for line in (*lines[:_SHOWN], *rest))] if lines else []
