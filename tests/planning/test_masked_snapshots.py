"""What a node test asserts beside a masked snapshot, and what the ledger says of the mask."""

import json

import pytest

BASELINE = "e2e-tests/snapshots/case.spec.ts_seen.txt"
DUMP = 'await po.snapshotServerDump("request", { name: "seen.txt" });'
FILES = 'await po.snapshotAppFiles({ name: "seen" });'
REQUEST = {"model": 'a/"b"', "tools": [{}], "dyad_options": {"files": [{"path": "index.html"}]}}


@pytest.fixture
def planned(plan_spec):
    def run(step, baseline, files=None, **options):
        spec = f"""import {{ test }} from "./helpers/test_helper";
test("t", async ({{ po }}) => {{
  await po.sendPrompt("tc=write-index");
  {step}
}});
"""
        plan = plan_spec(spec, files={BASELINE: baseline, **(files or {})}, **options)
        return plan.tests[0], "".join(file.content for file in plan.files if file.spec)

    return run


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_the_model_and_the_context_are_asserted_as_the_baseline_has_them(planned, start):
    test, code = planned(DUMP, start + json.dumps({"body": REQUEST}))
    assert 'expect(dump.model).toBe("a/\\"b\\"");' in code
    assert 'expect(dump.files).toEqual(["index.html"]);' in code
    assert "maskToolDescriptions" not in code
    (check,) = test.assertions
    assert (check.fidelity, check.prescribed) == ("projected", True)
    assert "descriptions" in check.note and "scaffold" in check.note


def test_exact_refuses_a_prescribed_projection_too(planned):
    assert planned(DUMP, json.dumps({"body": REQUEST}), exact=True)[0].target != "node"


def test_a_dump_with_nothing_to_mask_stays_exact(planned):
    test, code = planned(DUMP.replace("request", "last-message"), "===\nrole: user\nmessage: hi")
    assert 'expect(harness.getServerDump({ type: "last-message" }).text).toMatchSnapshot();' in code
    assert [check.fidelity for check in test.assertions] == ["exact"]


@pytest.mark.parametrize(
    ("step", "baseline"),
    [(DUMP, "not JSON"), (f"for (const _ of [1, 2]) {{ {DUMP} }}", json.dumps({"body": REQUEST}))],
)
def test_the_model_is_still_pinned_where_no_one_baseline_names_it(planned, step, baseline):
    assert 'expect(dump.model).toMatchSnapshot("model");' in planned(step, baseline)[1]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_a_turn_changed_is_asserted(planned, newline):
    files = {
        "scaffold/kept.txt": "kept\n",
        "scaffold/index.html": "<html>\n",
        "e2e-tests/fixtures/write-index.md": '<dyad-write path="index.html"><html>\n<p>new</p></dyad-write>',
    }
    listed = {"index.html": "<html>\n<p>new</p>", "kept.txt": "kept\n", "x.png": '[binary hash="0"]'}
    baseline = "\n\n".join(f"=== {path} ===\n{text}" for path, text in listed.items())
    _, code = planned(FILES, baseline.replace("\n", newline), files)
    assert [line.strip() for line in code.splitlines() if "expect(harness." in line] == [
        'expect(harness.readAppFile("index.html")).toContain("<p>new</p>");',
        'expect(harness.appFileExists("x.png")).toBe(true);',
        'expect(harness.appFileExists("AI_RULES.md")).toBe(false);',
        "expect(harness.gitLog().length).toBeGreaterThan(1);",
    ]


@pytest.mark.parametrize(
    ("step", "prescribed"),
    [
        (FILES, True),
        (FILES.replace(" })", ', files: ["pnpm-workspace.yaml"] })'), False),
        ("await po.snapshotMessages();", False),
    ],
)
def test_only_what_the_cookbook_asks_for_counts_as_prescribed(planned, step, prescribed):
    test, _ = planned(step, "=== pnpm-workspace.yaml ===\n[managed]")
    assert [(check.fidelity, check.prescribed) for check in test.assertions] == [("projected", prescribed)]
