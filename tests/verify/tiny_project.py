"""A project of a few files that real vitest runs, with a plan made by hand."""

import json
import subprocess
from pathlib import Path

from migrator.codemod.profiles.base import Profile
from migrator.codemod.vitest import cached_verdicts
from migrator.codemod.vitest.session import verify
from migrator.model import Baseline, OutputFile, Plan, PlannedTest
from migrator.playwright.options import VerifyOptions
from migrator.project.checkout import Project

NODE_MODULES = Path(__file__).parents[2] / "node_modules"

HEADER = """\
import fs from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { greeting } from "../app.js";
const note = (text) => fs.appendFileSync("runs.log", `${text}\\n`);
const noted = () => fs.readFileSync("runs.log", "utf8").trim().split("\\n");
"""


class TinyProject:
    def __init__(self, root, vitest="vitest", config=None):
        self.root = root
        self.profile = Profile
        self.tests = []
        self.files = ()
        self.write("package.json", '{"type": "module"}')
        self.write("vitest.config.js", f"export default {json.dumps({'test': config or {}})};")
        self.write("app.js", 'export const greeting = "hello";')
        self.write("runs.log", "")
        self.write(".gitignore", "node_modules\nbuild/\n*.log\n.env*\n")
        if vitest:
            (root / "node_modules").mkdir()
            (root / "node_modules/vitest").symlink_to(NODE_MODULES / vitest, target_is_directory=True)

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="")

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def output(self, name, body, *titles, baselines=()):
        """Writes out/NAME.test.js and plans its tests. Those in `baselines` have e2e/TITLE.spec.ts_1.txt."""
        path = f"out/{name}.test.js"
        self.write(path, f"{HEADER}note({name!r});\n{body}\n\n// migrate:1 {{}}\n")
        for title in titles:
            planned = (Baseline(f"e2e/{title}.spec.ts_1.txt", f"{title} 1"),) if title in baselines else ()
            names = tuple(title.split(" > "))
            test = PlannedTest(
                "e2e/a.spec.ts", title, 1, "migrated", "node", path, (), (), None, names, planned
            )
            self.tests.append(test)

    def mark(self, name, action):
        path = f"out/{name}.test.js"
        self.files = (OutputFile(path, self.read(path), "e2e/a.spec.ts", action=action),)

    def snapshots(self, name):
        path = f"out/__snapshots__/{name}.test.js.snap"
        return self.read(path) if (self.root / path).exists() else None

    def loads(self, name):
        """How many times vitest has loaded that file."""
        return self.read("runs.log").split("\n").count(name)

    @property
    def plan(self):
        return Plan(tuple(self.tests), self.files)

    def verify(self, **options):
        options.setdefault("proof", "off")
        self.result = verify(self.profile(Project.open(self.root)), self.plan, VerifyOptions(**options))
        return {test.title: test.verify for test in self.result.tests}

    def states(self, **options):
        return {title: verdict.state for title, verdict in self.verify(**options).items()}

    def kept(self):
        plan = cached_verdicts.current(self.profile(Project.open(self.root)), self.plan)
        return {test.title: test.verify and test.verify.state for test in plan.tests}

    def git(self, *args):
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        command = ["git", *identity, *args]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self):
        self.git("init")
        self.git("add", ".")
        self.git("commit", "-m", "state")
