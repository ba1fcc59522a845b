"""The title and body of a gap's issue, and the fingerprint by which a later run finds it."""

import hashlib
import re

from migrator.report.markdown_escaping import code, fenced, prose
from migrator.report.ranking import RankedGap
from migrator.wording import one_line, place, shorten

# GitHub allows 256 characters in a title and 65,536 in a body. Every part here is bounded, so that a body
# stays far below that, with room for what people add to it.
TITLE_LENGTH = 200
LISTED = 25
ITEM_LENGTH = 160
SENTENCE_LENGTH = 1500

_START = re.compile(r"^<!-- migrate-gap v1 ([0-9a-f]{16}) -->", re.MULTILINE)
_END = "<!-- /migrate-gap -->"


def fingerprint(gap: RankedGap) -> str:
    """Only the missing capability counts, so the issue outlives changes to its tests and wording."""
    return hashlib.sha256(one_line(gap.code).encode()).hexdigest()[:16]


def fingerprint_in(body: str) -> str | None:
    # Take the first: an excerpt may quote another marker, but only below ours.
    match = _START.search(body)
    return match[1] if match else None


def title(gap: RankedGap) -> str:
    """Says what the harness needs. A title is never updated, so it has no count."""
    wanted = re.split(r"(?<=\.)\s+(?=[A-Z])", gap.next_step or gap.message)[0].removesuffix(".")
    heading = "Harness gap, blocks tests" if gap.blocks else "Harness gap, worked around"
    return shorten(one_line(f"{heading}: {wanted} ({gap.code})"), TITLE_LENGTH)


def body(gap: RankedGap) -> str:
    tests = [
        f"{_item(place(test.spec, test.line))} {_item(test.title)}"
        + (" (blocked by this alone)" if test.unlocked else "")
        for test in gap.tests
    ]
    places = [_item(where) for where in dict.fromkeys(place(at.file, at.line) for at in gap.locations)]
    others = [prose(shorten(one_line(message), ITEM_LENGTH)) for message in gap.other_messages()]
    blocks = [
        f"<!-- migrate-gap v1 {fingerprint(gap)} -->",
        f"**Cause:** {_sentence(gap.message)}",
        f"**Reach:** {gap.reach()}",
        gap.next_step and f"### What the harness needs\n\n{_sentence(gap.next_step)}",
        gap.excerpt and f"### Example\n\n{places[0]}\n\n{fenced(_bounded(gap.excerpt), 'ts')}",
        _list("Other forms", others),
        _list("Tests", tests),
        _list("Locations", places),
        "Filed by `migrate gaps`, which keeps this text up to date. Text added above or below it is kept.",
        _END,
    ]
    return "\n\n".join(filter(None, blocks))


def refreshed(current: str, ours: str) -> str:
    """An issue's body with our part replaced, and people's additions kept."""
    start = _START.search(current)
    end = current.rfind(_END)
    assert start
    return current[: start.start()] + ours + (current[end + len(_END) :] if end > start.start() else "")


def _list(heading: str, items: list[str]) -> str:
    rest = [f"and {len(items) - LISTED} more"] if len(items) > LISTED else []
    lines = "\n".join(f"- {item}" for item in items[:LISTED] + rest)
    return lines and f"### {heading}\n\n{lines}"


def _item(text: str) -> str:
    return code(shorten(one_line(text), ITEM_LENGTH))


def _sentence(text: str) -> str:
    return prose(shorten(one_line(text), SENTENCE_LENGTH))


def _bounded(text: str) -> str:
    return shorten(text, SENTENCE_LENGTH)
