"""A corpus case: a short spec, and the expected result of migrating it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from migrator.model import Plan

_GAP = re.compile(r"//\s*gap:\s*(\S+)\s*$")
_UNCHANGED = re.compile(r"//\s*unchanged\s*$")
_ELLIPSIS = re.compile(r"^\s*// \.\.\.\s*$", re.MULTILINE)
_TOKEN = re.compile(r"""(?:"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$]+|\S)""")


@dataclass(frozen=True)
class Case:
    """`before` is a whole spec, planned as if it were saved at `path`.

    A line that ends in `// gap: CODE` must block its test with that gap, and one that ends in
    `// unchanged` must reach the output as it is. `after` is code that the output must contain, in any
    layout; a line `// ...` in it stands for any code. `gap` is the code of a gap on any line or in any file.
    """

    path: str
    before: str
    after: str = ""
    gap: str = ""

    def failures(self, plan: Plan) -> Iterator[str]:
        """How a plan of `before` disagrees with the case."""
        yield from (f"{error.file}:{error.line}: {error.message}" for error in plan.errors)
        lines = list(enumerate(self.before.split("\n"), 1))
        expected = {(number, found[1]) for number, line in lines if (found := _GAP.search(line))}
        kept = [line.strip() for _, line in lines if _UNCHANGED.search(line)]
        gaps = {(gap.line, gap.code): gap for test in plan.tests for gap in test.gaps if gap.blocking}
        is_blocked = bool(expected or self.gap)
        if not (is_blocked or kept or self.after.strip()):
            yield "the case expects nothing: give it an `after` or a `gap`, or mark a line"
        elif not plan.tests:
            yield "the case has no test"
        yield from (f"line {number} lacks the gap {code}" for number, code in sorted(expected - gaps.keys()))
        if self.gap and self.gap not in (code for _, code in gaps):
            yield f"no test has the gap {self.gap}"
        if not is_blocked:
            yield from (f"line {gap.line} has the gap {gap.code}: {gap.message}" for gap in gaps.values())
        output = "\n".join(file.content for file in plan.files if file.spec)
        if output or not gaps:
            yield from (f"this line changed: {line}" for line in kept if line not in output)
            if missing := _first_missing(self.after, output):
                yield f"the output lacks this:\n{missing}\n\nThe output is:\n{output}"
        elif is_blocked and (kept or self.after.strip()):
            yield "the case expects output, but no test is migrated"


def _first_missing(expected: str, output: str) -> str:
    rest = _spelling(output)
    for fragment in _ELLIPSIS.split(expected):
        if fragment.strip():
            _, found, rest = rest.partition(_spelling(fragment))
            if not found:
                return fragment.strip("\n")
    return ""


def _spelling(code: str) -> str:
    """Code without its layout: one token a line, and no trailing commas."""
    tokens = "".join(f"\t{token}\n" for token in _TOKEN.findall(code))
    return re.sub(r"\t,\n(?=\t[)\]}])", "", tokens)
