"""The composite action, the recipes in docs/ci.md and the pre-commit hooks."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from sample_plans import SAMPLE

from migrator.model import LockEntry, Plan, Shard, WebRun
from migrator.report.json_report import dump
from migrator.web import lock

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
STEPS = ACTION["runs"]["steps"]
MIGRATE = shutil.which("migrate", path=Path(sys.executable).parent)
HARNESS_FILE = "src/testing/chat_flow_harness.ts"
RECIPES = re.findall(r"```yaml\n(name: .*?)```", (ROOT / "docs/ci.md").read_text(encoding="utf-8"), re.DOTALL)
JOBS = {recipe["name"]: recipe["jobs"] for recipe in map(yaml.safe_load, RECIPES)}


def git(repo, *args):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
    subprocess.run(["git", *identity, *args], cwd=repo, check=True, capture_output=True)


@pytest.fixture
def repo(tmp_path):
    folder = tmp_path / "my repo"
    (folder / HARNESS_FILE).parent.mkdir(parents=True)
    (folder / HARNESS_FILE).write_text("export {};\n")
    (folder / "package.json").write_text("{}")
    git(folder, "init")
    git(folder, "add", ".")
    git(folder, "commit", "-m", "Start")
    return folder


@pytest.fixture
def web_app(repo):
    """A package of a monorepo."""
    folder = repo / "apps/web"
    folder.mkdir(parents=True)
    (folder / "package.json").write_text("{}")
    return folder


def run_action(repo, **inputs):
    """Runs the action's last step as the runner would."""
    step, inputs = STEPS[-1], {name.replace("_", "-"): value for name, value in inputs.items()}
    values = {
        f"inputs.{name}": inputs.get(name, spec.get("default")) for name, spec in ACTION["inputs"].items()
    }
    values["steps.install.outputs.migrate"] = MIGRATE
    env = {name: values[value.strip("${} ")] for name, value in step["env"].items()}
    output, summary = repo.parent / "output", repo.parent / "summary"
    output.write_text("")
    summary.touch()
    env |= {
        "RUNNER_TEMP": str(repo.parent),
        "GITHUB_OUTPUT": str(output),
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    result = subprocess.run(bash, cwd=repo, env=os.environ | env, capture_output=True, text=True)
    outputs = dict(line.split("=", 1) for line in output.read_text().splitlines())
    return result, outputs, summary.read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="no actionlint on PATH")
def test_actionlint_accepts_the_action_and_the_recipe(repo):
    workflows = repo / ".github" / "workflows"
    workflows.mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", repo)
    for number, recipe in enumerate(RECIPES):
        (workflows / f"recipe{number}.yml").write_text(recipe.replace("OWNER/migrate@main", "./"))
    # actionlint checks an action's metadata where it is used, but steps only inside a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": STEPS}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    (workflows / "steps.yml").write_text(yaml.safe_dump(steps))
    result = subprocess.run(["actionlint"], cwd=repo, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_no_action_is_of_a_version_that_runs_on_node_20():
    first_on_node_24 = {
        "checkout": 5,
        "setup-node": 5,
        "setup-python": 6,
        "upload-artifact": 6,
        "download-artifact": 7,
    }
    text = "".join((ROOT / file).read_text(encoding="utf-8") for file in ("action.yml", "docs/ci.md"))
    used = re.findall(r"uses: actions/(.+)@v(\d+)", text)
    assert used and [each for each in used if int(each[1]) < first_on_node_24[each[0]]] == []


def test_the_recipe_installs_a_browser_and_fails_without_a_proof():
    jobs = JOBS["migrate"]
    *_, install, verify, _ = jobs["verify"]["steps"]
    assert "playwright install" in install["run"]
    assert (verify["with"]["command"], verify["with"]["args"]) == ("verify", "--proof=require")
    assert jobs["report"]["steps"][-1] == {"if": "needs.verify.result != 'success'", "run": "exit 1"}


def test_inputs_reach_the_shell_only_through_the_environment():
    assert not any("${{" in step.get("run", "") for step in STEPS)


def test_report_annotates_summarises_and_fails_as_the_run_did(repo):
    name = "-a b $(touch ran).json"
    (repo / name).write_text(dump(Plan(SAMPLE.tests)))
    result, outputs, summary = run_action(repo, command="report", paths=f"{name}\n\n", args="--strict\n")
    assert result.returncode == 1, result.stderr
    assert "::error file=e2e/notes.spec.ts,line=10," in result.stdout
    assert "**6 tests: " in summary
    assert "<title>Migration report" in Path(outputs["html"]).read_text(encoding="utf-8")
    assert not (repo / "ran").exists()


def test_a_shard_leaves_only_its_json(repo):
    spec = 'import { test } from "@playwright/test";\ntest.skip("later", () => {});\n'
    for name in ("a", "b"):
        (repo / f"{name}.spec.ts").write_text(spec)
    result, outputs, summary = run_action(repo, command="check", shard="2/2")
    assert (result.returncode, list(outputs), summary) == (0, ["json"], ""), result.stderr
    assert [test["spec"] for test in json.loads(Path(outputs["json"]).read_text())["tests"]] == ["b.spec.ts"]
    assert "missing" not in result.stdout
    result, _, summary = run_action(repo, command="report", paths=outputs["json"])
    assert (result.returncode, summary.count("shard 1/2 is missing")) == (2, 1)


def test_a_web_app_runs_one_command_under_exec_plainly_and_to_prove():
    steps = {step["if"]: step for step in JOBS["e2e"]["e2e"]["steps"] if "if" in step}
    pull, push, schedule = (
        steps[f"github.event_name == '{name}'"] for name in ("pull_request", "push", "schedule")
    )
    assert pull["with"] == {"command": "exec", "test-command": push["run"]}
    assert schedule["with"] == {"command": "verify", "test-command": push["run"]}


@pytest.mark.slow
@pytest.mark.parametrize(("command", "code"), [("exec", 3), ("verify", 2)])
def test_the_test_command_runs_as_plain_words(web_app, command, code):
    (web_app / "run").write_text('#!/bin/sh\nprintf "%s|" "$@" > words\nexit 3\n')
    (web_app / "run").chmod(0o755)
    result, _, _ = run_action(web_app, command=command, test_command="./run  -- --shard=1/2 * ~\n")
    assert result.returncode == code, result.stderr
    assert (web_app / "words").read_text() == "--|--shard=1/2|*|~|"


@pytest.mark.parametrize(
    "inputs",
    [
        {"test_command": "touch ran && npm test"},
        {"test_command": "touch ran\nnpm test"},
        {"test_command": "touch 'ran' $HOME"},
        {"test_command": "touch ran", "shard": "1/2"},
    ],
)
def test_exec_refuses_what_it_would_run_only_in_part(web_app, inputs):
    result, _, _ = run_action(web_app, command="exec", **inputs)
    assert (result.returncode, result.stdout[:9]) == (2, "::error::")
    assert not (web_app / "ran").exists()


def test_shards_give_a_diff_of_the_lock_until_it_is_committed(repo, web_app, tmp_path):
    entries = [LockEntry(f"e2e/{name}.spec.ts", "works", "", name * 16) for name in "ab"]
    (reports := tmp_path / "reports").mkdir()
    for part, entry in enumerate(entries, 1):
        (reports / f"{part}.json").write_text(dump(Plan(shards=(Shard(part, 2),), web=WebRun((entry,)))))
    result, outputs, _ = run_action(web_app, command="report", paths=str(reports))
    assert result.returncode == 0, result.stderr
    (web_app / lock.NAME).unlink()
    git(repo, "apply", "--index", outputs["lock-diff"])
    git(repo, "commit", "-m", "Prove two tests")
    assert lock.read(web_app) == set(entries)
    assert list(run_action(web_app, command="report", paths=str(reports))[1]) == ["json", "html"]


def test_guard_annotates_the_harness_file(repo):
    git(repo, "rm", HARNESS_FILE)
    git(repo, "commit", "-m", "Remove it")
    result, _, _ = run_action(repo, command="guard", base="HEAD~1")
    assert result.returncode == 1, result.stderr
    assert f"::error file={HARNESS_FILE}," in result.stdout


@pytest.mark.parametrize(
    "inputs", [{"command": "emulator"}, {"command": "guard", "base": ""}, {"command": "report"}]
)
def test_bad_inputs_fail(repo, inputs):
    assert run_action(repo, **inputs)[0].returncode == 2


def test_the_hooks_pass_a_clean_commit_and_stop_a_deleted_harness_file(repo):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))

    def exit_codes():
        words = [[MIGRATE, *shlex.split(hook["entry"])[1:], *hook.get("args", [])] for hook in hooks]
        return [subprocess.run(command, cwd=repo, capture_output=True).returncode for command in words]

    assert exit_codes() == [0, 0]
    git(repo, "rm", HARNESS_FILE)
    assert exit_codes()[0] == 1
