"""Small checkouts to run the commands in."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from click.testing import CliRunner

from migrator.cli import main
from migrator.model import Verification
from migrator.playwright.listed_tests import ListedProject, ListedTest, Listing

OUT = "src/ipc/handlers/__tests__"
HARNESS = {
    "src/testing/chat_flow_harness.ts": "export function setupChatFlowHarness() {}\n",
    "src/testing/electron_mock.ts": "export function createElectronMock() {}\n",
    "src/testing/server_dump.ts": "export const dump = 1;\n",
    "src/testing/hybrid_chat_harness.tsx": "export const hybrid = 1;\n",
    "src/testing/hybrid.setup.ts": "export const setup = 1;\n",
    "src/testing/renderer_ipc_bridge.ts": "export const bridge = 1;\n",
    "testing/fake-llm-server/index.ts": "export const server = 1;\n",
}


def put(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


def read(root, path):
    return (root / path).read_bytes().decode()


def tree(root):
    """Every file's bytes, but for git's and the kept verifications."""
    found = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in (".git", ".migrate")]
        files = (Path(folder, name) for name in names)
        found |= {file.relative_to(root).as_posix(): file.read_bytes() for file in files if file.is_file()}
    return found


def git(root, *arguments, stdin=None):
    settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    command = ["git", *(part for setting in settings for part in ("-c", setting)), *arguments]
    result = subprocess.run(command, cwd=root, input=stdin, capture_output=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.decode()


def commit(root, files=None):
    put(root, files or {})
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--message", "Change")
    return root


def repository(root, files):
    root.mkdir(parents=True, exist_ok=True)
    git(root, "init", "--quiet", "--initial-branch=main")
    return commit(root, files)


def migrate(folder, *arguments):
    with chdir(folder):
        return CliRunner().invoke(
            main, [str(each) for each in arguments], env={"MIGRATE_DEBUG": "1"}, catch_exceptions=False
        )


def migrate_process(folder, *arguments, env=None, before="", **options):
    """The real process. `before` is Python that runs in it first, to inject a fault."""
    code = f"{before}\nfrom migrator.cli import main\nmain(prog_name='migrate')"
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=os.environ | (env or {}), timeout=120, **options)


def report(folder, *arguments, code=0):
    result = migrate(folder, *arguments, "--format", "json")
    assert result.exit_code == code, result.output
    return json.loads(result.stdout)


def actions(plan):
    """What happens to each file that is not support code, by base name."""
    own = (file for file in plan["files"] if not file["path"].startswith("src/testing/"))
    return {Path(file["path"]).name: file["action"] for file in own}


def chat_app(root, files):
    """A committed copy of the example app, with these files in place of its specs and baselines."""
    left_out = shutil.ignore_patterns("node_modules", "test-results", ".migrate", "*.spec.ts", "snapshots")
    shutil.copytree(Path(__file__).parents[2] / "harness", root, ignore=left_out)
    return repository(root, files)


def spec(*tests, head=""):
    return f'import {{ test }} from "./helpers/test_helper";\n{head}' + "".join(f"\n{each}" for each in tests)


def case(title, *steps):
    lines = ["await po.setUp({ autoApprove: true });", 'await po.importApp("with-rules");', *steps]
    return f'test("{title}", async ({{ po }}) => {{\n' + "".join(f"  {line}\n" for line in lines) + "});\n"


def node_case(title, name=None):
    """A test that goes to the node target with exact assertions."""
    options = f', {{ name: "{name}" }}' if name else ""
    dump = f'await po.snapshotServerDump("all-messages"{options});'
    return case(title, 'await po.sendPrompt("[dump]");', dump)


def browser_case(title, *steps):
    """It stays in Playwright, and operates every control that `node_case` does."""
    prompt = 'await po.sendPrompt("hi");'
    return case(title, prompt, *steps, "await po.page.screenshot();", "await po.page.pdf();")


# Without it, prune keeps one test for the sake of its controls.
STAYING_SPEC = {"e2e-tests/staying.spec.ts": spec(browser_case("stays"))}


def all_verified(project, plan):
    """Stands in for the kept results of a --verify run."""
    verdict = Verification("verified", 0.1, proof="original")
    tests = (replace(test, verify=verdict) if test.status == "migrated" else test for test in plan.tests)
    return replace(plan, tests=tuple(tests))


def listed_by_title(project, defaults, overlay=None, opt_in=False):
    """Stands in for `playwright test --list`, which takes seconds. tests/losses asks the real one."""
    default, tests = ListedProject(""), []
    for path in (
        file.relative_to(project.root).as_posix() for file in project.root.glob("e2e-tests/*.spec.ts")
    ):
        text = (overlay or {}).get(path, read(project.root, path))
        tests += [ListedTest(path, (title,), default) for title in re.findall(r'test\("(.*?)"', text)]
    return Listing((default,), tuple(tests))
