"""What a command loads."""

import subprocess
import sys

RENDERS = """
import sys
from migrator import report
from migrator.cli import doctor, exec, gaps, init, migrate, prune, report as merging, scorecard
from migrator.model import Plan, PlannedTest, WebRun
from migrator.web import doctor, execute, plan

proven = Plan((PlannedTest("a.spec.ts", "t", 1, "migrated", "dom"),), web=WebRun())
for format in report.FORMATS:
    report.render(proven, format)
print([name for name in sys.modules if name.startswith(("tree_sitter", "migrator.codemod"))])
"""


def test_a_web_apps_commands_load_no_parser():
    assert subprocess.check_output([sys.executable, "-c", RENDERS], text=True).strip() == "[]"
