"""Keeps the suite green: a test that did not verify is switched off in its generated file."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from migrator.codemod.output import stamp
from migrator.codemod.output.inventory import read_generated
from migrator.codemod.output.skip_marks import Hold
from migrator.codemod.output.writer import Writer
from migrator.model import Plan
from migrator.project.checkout import Project


class HeldBackTests:
    def __init__(self, project: Project, outputs: Collection[str]) -> None:
        self._writer = Writer(project)
        found = {output: read_generated(project.root, output) for output in outputs}
        self._before = {output: file for output, file in found.items() if file and file.stamp.spec}
        self._now = dict(self._before)

    @contextmanager
    def lifted(self, outputs: Collection[str]) -> Iterator[None]:
        """Switches every test of these files on, for one run."""
        held = {output: self._now[output].hold for output in outputs if output in self._now}
        try:
            for output in held:
                self._write(output, Hold())
            yield
        finally:
            for output, hold in held.items():
                self._write(output, hold)

    def update(self, output: str, verified: Collection[str], others: Collection[str], stand_in: str) -> bool:
        """Holds back `others`. Returns whether any of them was not held back before."""
        if output not in self._now:
            return False
        old = self._now[output].hold
        hold = Hold(tuple(others), stand_in)
        if self._now[output].stamp.released:
            # A released file belongs to the team, and may contain the only copy of a test.
            hold = Hold(tuple(name for name in old.names if name not in verified))
        self._write(output, hold)
        return not set(hold.names) <= set(old.names)

    def shown(self, plan: Plan) -> Plan:
        changed = {
            path: file.text for path, file in self._now.items() if file.text != self._before[path].text
        }
        files = (
            replace(
                file, content=changed[file.path], action="create" if file.action == "create" else "update"
            )
            if file.path in changed
            else file
            for file in plan.files
        )
        return replace(plan, files=tuple(files), tests=stamp.with_holds(plan.tests, self._now))

    def _write(self, output: str, hold: Hold) -> None:
        old, first = self._now[output], self._before[output]
        if hold != old.hold:
            text = (
                first.text
                if hold == first.hold
                else stamp.stamped(old.body, old.stamp, like=old.text, hold=hold)
            )
            self._writer.write(output, text)
            self._now[output] = replace(old, text=text)
