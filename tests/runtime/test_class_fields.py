"""A web app's helpers get their class fields as the project's own Playwright gives them."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from migrator.codemod.imports.tsconfig import read_tsconfig
from migrator.project.checkout import Project

ROOT = Path(__file__).parents[2]
NEWEST = ROOT / "tests/runtime/ends/newest"
CLASSES = """
class Base { name = "base"; }
class Derived extends Base { name: string; }
class Early { title = this.page?.title; constructor(readonly page: { title: string }) {} }
console.log("FIELDS " + JSON.stringify([new Derived().name, new Early({ title: "a" }).title]));
"""
# The plugin, and then Vite's own pass with no tsconfig.
OURS = f"""
import {{ transformWithEsbuild }} from "vite";
import {{ compileLikePlaywright }} from "./runtime/src/spa/build/spec-plugins.ts";
const [root, assigns] = process.argv.slice(1);
const plugin = compileLikePlaywright({{ supportDir: "support", assignsFields: assigns === "True" }});
plugin.configResolved({{ root }});
const {{ code }} = await plugin.transform({json.dumps(CLASSES)}, root + "/a.ts");
eval((await transformWithEsbuild(code, root + "/none/a.ts", {{ tsconfigRaw: {{}} }})).code);
"""


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("options", "fields"), [({}, [None, None]), ({"target": "ES2020"}, ["base", "a"])])
def test_fields_are_those_of_the_newest_playwright(tmp_path, options, fields):
    modules = NEWEST / "node_modules"
    if not modules.is_dir():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("needs `make setup`")
    (tmp_path / "node_modules").symlink_to(modules, target_is_directory=True)
    (tmp_path / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    (tmp_path / "a.spec.ts").write_text(CLASSES)
    listing = ("node", modules / "@playwright/test/cli.js", "test", "--list", "--pass-with-no-tests")
    bundling = ("--bundle", "--format=esm", "--packages=external", "--platform=node")
    script = run(ROOT / "node_modules/.bin/esbuild", *bundling, input=OURS, cwd=ROOT)
    assigns = read_tsconfig(Project.open(tmp_path), "tsconfig.json").assigns_fields
    ours = run("node", "--input-type=module", "--eval", script, tmp_path, str(assigns), cwd=ROOT)
    for output in (run(*listing, cwd=tmp_path), ours):
        assert f"FIELDS {json.dumps(fields, separators=(',', ':'))}" in output
