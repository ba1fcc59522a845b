"""The findings of `migrate doctor`, as text or JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict

from migrator.model import DoctorCheck
from migrator.report.style import Style
from migrator.wording import count, one_line

SCHEMA = 1


def render(findings: Sequence[DoctorCheck], format: str, *, color: bool = False) -> str:
    problems = sum(not finding.ok for finding in findings)
    if format == "json":
        document = {"schema": SCHEMA, "findings": [asdict(f) for f in findings], "ok": not problems}
        return json.dumps(document, indent=2) + "\n"
    style = Style(color=color)
    lines = []
    for finding in findings:
        mark = style.paint("ok  ", "green") if finding.ok else style.paint("FAIL", "red", bold=True)
        headline, *rest = finding.message.split("\n")
        lines.append(f"{mark}  {one_line(headline)}")
        lines += (f"      {one_line(line)}" for line in (*rest, finding.remedy) if line.strip())
    verdict = f"{count(problems, 'problem')} found." if problems else "The checkout can run migrated tests."
    return "\n".join([*lines, "", verdict, ""])
