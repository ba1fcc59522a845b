"""One batch with every kind of outcome, under each major version of vitest."""

import json
import os
import subprocess

import pytest
from tiny_project import NODE_MODULES, TinyProject

TRICKY = 'a `b` ${c} \\n "d" \\ é日本\n\n  end\n'
NAMES = ["n 10", "n 9", "n-a", "n.a", "N", "n_", "n 09", "n é", "n:", "n (1)"]

MAIN = f"""
it("agrees", () => expect({json.dumps(TRICKY)}).toMatchSnapshot());
it("disagrees", () => expect(greeting).toMatchSnapshot());
it("has no baseline", () => expect(greeting).toMatchSnapshot());
it("takes no snapshot", () => expect(1).toBe(1)); it("is in Latin-1", () => expect("é").toMatchSnapshot());
it("fails (late)", () => {{
  note("failing");
  expect("recorded first").toMatchSnapshot();
  expect(1).toBe(2);
}});
it("varies", () => expect(String(process.pid)).toMatchSnapshot());
it("snapshots on replay only", () => {{
  if (noted().includes("seen")) expect(1).toMatchSnapshot();
  note("seen");
}});
let tries = 0;
it("retries itself", {{ retry: 1 }}, () => expect(++tries).toBe(2));
let attempts = 0;
it("needs the config's retry", () => expect(++attempts).toBe(2));
it.skip("is skipped", () => {{}});
it("skips itself", (context) => context.skip());
it("twice", () => {{}});
it("twice", () => {{}});
describe("before", () => {{ beforeAll(() => {{ throw new Error("no set-up"); }}); it("hook", () => {{}}); }});
describe("after", () => {{ afterAll(() => {{ throw new Error("no clean-up"); }}); it("hook", () => {{}}); }});
for (const name of {json.dumps(NAMES)}) it(name, () => expect({{ name }}).toMatchSnapshot());

it("dom agrees", ({{ task }}) => {{
  task.meta.baselines = [{{ path: "e2e/a.spec.ts_dom", state: "matches" }}];
}});
it("dom disagrees", ({{ task }}) => {{
  task.meta.baselines = [{{ path: "e2e/a.spec.ts_dom", state: "differs", actual: "- link" }}];
  throw new Error("half an emoji: \\ud83d");
}});
it("looks around", async () => {{
  const {{ execSync }} = await import("node:child_process");
  const net = await import("node:net");
  const git = execSync("git config user.name && git config init.defaultBranch", {{ encoding: "utf8" }});
  const seen = {{ env: process.env, git, connect: net.Socket.prototype.connect.name }};
  fs.writeFileSync("seen.log", JSON.stringify(seen));
}});
"""

EXPECTED = {
    "agrees": ("verified", ""),
    "disagrees": ("differs", "e2e/disagrees.spec.ts_1.txt"),
    "has no baseline": ("differs", "no Playwright baseline at e2e/has no baseline.spec.ts_1.txt"),
    "is in Latin-1": ("differs", "e2e/is in Latin-1.spec.ts_1.txt"),
    "takes no snapshot": ("failed", "never took the snapshot"),
    "fails (late)": ("failed", "out/main.test.js:15: AssertionError: expected 1 to be 2"),
    "varies": ("flaky", "failed on replay"),
    "snapshots on replay only": ("flaky", "failed on replay"),
    "retries itself": ("flaky", "retry"),
    "needs the config's retry": ("failed", "expected 1 to be 2"),
    "is skipped": ("failed", "did not run"),
    "skips itself": ("failed", "did not run"),
    "is not in the file": ("failed", "found no tests"),
    "twice": ("failed", "found 2 tests"),
    "before > hook": ("failed", "no set-up"),
    "after > hook": ("failed", "no clean-up"),
    "dom agrees": ("verified", ""),
    "dom disagrees": ("differs", "half an emoji"),
    "looks around": ("verified", ""),
    **dict.fromkeys(NAMES, ("verified", "")),
}
OTHERS = {
    "rejects": ("failed", 'while "rejects" ran: out/stray.test.js:7: Error: stray'),
    "does not await": ("failed", 'while "does not await" ran'),
    "does not load": ("failed", "at import"),
    "dies": ("failed", "died"),
    "is excluded": ("failed", "does not include"),
}


@pytest.fixture(scope="module", params=["vitest", "vitest3"])
def project(request, tmp_path_factory):
    config = {"retry": 2, "bail": 1, "exclude": ["**/excluded.*", "node_modules"], "maxWorkers": 1}
    project = TinyProject(tmp_path_factory.mktemp("a project é"), request.param, config)
    with_baseline = ["agrees", "disagrees", "has no baseline", "takes no snapshot", "is in Latin-1"]
    project.output("main", MAIN, *EXPECTED, baselines=with_baseline)
    stray = 'Promise.reject(new Error("stray")); await new Promise((done) => setTimeout(done, 20));'
    project.output("stray", f'it("rejects", async () => {{ {stray} }});', "rejects")
    late = (
        "Promise.resolve().then(() => expect(1).toBe(2)); await new Promise((done) => setTimeout(done, 20));"
    )
    project.output("late", f'it("does not await", async () => {{ {late} }});', "does not await")
    project.output("broken", 'throw new Error("at import");', "does not load")
    project.output("crash", 'it("dies", () => process.kill(process.pid, "SIGKILL"));', "dies")
    project.output("excluded", 'it("is excluded", () => {});', "is excluded")
    project.output("unplanned", 'it("is not ours", () => {});')
    project.write("e2e/agrees.spec.ts_1.txt", "\ufeff" + TRICKY.replace("\n", "\r\n"))
    project.write("e2e/disagrees.spec.ts_1.txt", "goodbye")
    (project.root / "e2e/is in Latin-1.spec.ts_1.txt").write_bytes(b"\xe9")
    project.write("e2e/a.spec.ts_dom", "- button")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CI", "true")
        patch.setenv("UPDATE_SNAPSHOT", "all")
        for name in ("OPENAI_API_KEY", "VITE_API_TOKEN", "DATABASE_URL", "VITE_FLAG", "ASKED_FOR"):
            patch.setenv(name, "value")
        patch.setenv("MIGRATE_PASS_ENV", "ASKED_FOR")
        project.verdicts = project.verify()
    return project


@pytest.mark.parametrize("title", [*EXPECTED, *OTHERS])
def test_verdict(project, title):
    state, words = (EXPECTED | OTHERS)[title]
    verdict = project.verdicts[title]
    assert verdict.state == state, verdict.message
    assert words in verdict.message


def test_baselines_are_reported_with_a_diff(project):
    found = {title: [(b.state, b.diff) for b in v.baselines] for title, v in project.verdicts.items()}
    assert found["agrees"] == found["dom agrees"] == [("matches", "")]
    assert found["has no baseline"] == [("absent", "")]
    assert found["disagrees"][0][1].endswith("-goodbye\n+hello\n")
    assert found["dom disagrees"][0][1].endswith("-- button\n+- link\n")


def test_only_matching_baselines_are_a_proof(project):
    proven = {title: verdict.proof for title, verdict in project.verdicts.items() if verdict.proof != "none"}
    assert proven == {"agrees": "baselines", "dom agrees": "baselines"}


def test_only_what_passed_is_replayed(project):
    loads = {name: project.loads(name) for name in ("main", "failing", "stray", "broken", "unplanned")}
    assert loads == {"main": 2, "failing": 1, "stray": 1, "broken": 1, "unplanned": 0}


def test_tests_get_a_temporary_home_and_no_secrets(project):
    seen = json.loads(project.read("seen.log"))
    assert {name for name, value in seen["env"].items() if value == "value"} == {"VITE_FLAG", "ASKED_FOR"}
    assert seen["env"]["MIGRATE_VERIFY"] == "1"
    assert seen["git"].split() == ["migrate", "main"]
    assert seen["connect"] == "loopbackOnly"
    assert not os.path.exists(seen["env"]["HOME"])


def test_files_that_cannot_run_point_at_doctor(project):
    assert any("migrate doctor" in notice for notice in project.result.notices)


def test_snapshots_are_those_that_vitest_writes_for_the_verified_tests(project, request):
    ours = project.snapshots("main")
    (project.root / "out/__snapshots__/main.test.js.snap").unlink()
    vitest = NODE_MODULES / request.node.callspec.params["project"] / "vitest.mjs"
    command = ["node", vitest, "run", "main", "--update", "-t", "^(agrees|[nN]([^eo].*)?)$"]
    subprocess.run(command, cwd=project.root, check=True, capture_output=True)
    assert ours == project.snapshots("main")
