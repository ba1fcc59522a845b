"""Prune asks for proof, and says what now runs the tests that it moved."""

import json
from dataclasses import replace

import pytest
from workflow_support import (
    STAYING_SPEC,
    all_verified,
    chat_app,
    commit,
    listed_by_title,
    migrate,
    node_case,
    put,
    read,
    report,
    repository,
    spec,
)

from migrator.codemod.prune.vitest_command import advice
from migrator.codemod.vitest import cached_verdicts
from migrator.project.checkout import Project

A = "e2e-tests/a.spec.ts"
OUTPUT = "tests/migrated/a.test.ts"


@pytest.fixture
def verified(tmp_path, monkeypatch):
    """An app with one migrated test, for which every run and kept result gives this proof."""

    def build(proof, setting=""):
        def with_proof(profile, plan, *_):
            tests = all_verified(profile, plan).tests
            return replace(
                plan, tests=tuple(replace(t, verify=replace(t.verify, proof=proof)) for t in tests)
            )

        monkeypatch.setattr(cached_verdicts, "current", with_proof)
        monkeypatch.setattr("migrator.codemod.pipeline.migrate.verify", with_proof)
        monkeypatch.setattr("migrator.codemod.prune.list_check.list_suite", listed_by_title)
        root = chat_app(tmp_path / "app", {A: spec(node_case("one")), **STAYING_SPEC})
        put(root, {"migrate.toml": setting + read(root, "migrate.toml")})
        report(root, A)
        return commit(root)

    return build


@pytest.mark.parametrize(
    ("proof", "setting", "flags", "removed"),
    [
        ("none", "", [], 0),
        ("none", "require_proof = true\n", [], 0),
        ("none", "require_proof = true\n", ["--accept-unproven"], 1),
        ("none", "require_proof = false\n", [], 1),
        ("baselines", "", [], 1),
    ],
)
def test_only_a_proof_or_a_waiver_lets_a_test_go(verified, proof, setting, flags, removed):
    root = verified(proof, setting)
    assert ("Next: migrate prune" in migrate(root, A, "--verify").stdout) == bool(removed and not flags)
    result = report(root, "prune", A, *flags)
    assert len(result["tests"]) == removed
    assert ("now run with `npx vitest run`" if removed else "--accept-unproven") in " ".join(
        result["notices"]
    )


def test_prune_is_not_suggested_where_it_would_refuse(verified):
    root = verified("original")
    assert "migrate prune" in migrate(root, A, "--verify").stdout
    put(root, {A: read(root, A) + "\n"})
    result = migrate(root, A, "--verify")
    assert (result.exit_code, "migrate prune" in result.stdout) == (0, False)


def workflow(line):
    return f"on: push\njobs:\n  t:\n    steps:\n      - name: vitest\n        run: {line}\n"


NOTHING, SCRIPT_ALONE = "No script or workflow", "`test` of package.json, but by no workflow"


@pytest.mark.parametrize(
    ("scripts", "step", "said"),
    [
        ({"e2e": "playwright test"}, "npm run e2e", NOTHING),
        ({"test": "vitest run"}, "npx playwright test", SCRIPT_ALONE),
        ({"test": "tsc && CI=1 vitest --reporter dot"}, "npm i -D vitest", SCRIPT_ALONE),
        ({"test": "vitest run"}, "npm test -- src/unit", SCRIPT_ALONE),
        ({"test": "vitest", "ci": "npm run test"}, "npm run ci", "`ci` of package.json, .github/"),
        ({}, "npx vitest run tests --shard ${{ matrix.n }}/2", "run by .github/workflows/ci.yml"),
        ({"test": "cd ../app && vitest run"}, "npm test", NOTHING),
        ({"test": "vitest run --shard=1/4"}, "npm test", NOTHING),
        ({"test": "vitest run"}, "npm test\n        if: false", SCRIPT_ALONE),
        ({"test": "vitest run src"}, "npm test", NOTHING),
        ({"test": "vitest run --project unit"}, "npm test", NOTHING),
        ({"test": "vitest --config=own.config.ts"}, "npm test", NOTHING),
        ({"test": "vitest -c ./vitest.config.ts"}, "ls", SCRIPT_ALONE),
    ],
)
def test_names_the_scripts_and_workflows_that_run_the_tests(tmp_path, scripts, step, said):
    files = {"package.json": json.dumps({"scripts": scripts}), ".github/workflows/ci.yml": workflow(step)}
    assert said in advice(Project.open(repository(tmp_path, files)), [OUTPUT])


@pytest.mark.parametrize(("step", "runs"), [("pnpm test", False), ("cd apps/web && pnpm test", True)])
def test_a_workflow_of_a_monorepo_must_reach_the_package(tmp_path, step, runs):
    files = {
        "apps/web/package.json": '{"scripts": {"test": "vitest"}}',
        "pnpm-lock.yaml": "",
        ".github/workflows/ci.yml": workflow(step),
    }
    said = advice(Project.open(repository(tmp_path, files) / "apps/web"), [OUTPUT])
    assert "`pnpm exec vitest run`" in said
    assert ("ci.yml" in said) == runs
