"""Plans for the report tests."""

from dataclasses import replace

from migrator.model import (
    Assertion,
    Baseline,
    BaselineResult,
    Gap,
    LayoutAction,
    OutputFile,
    Plan,
    PlannedTest,
    Problem,
    Verification,
)

NOTES, SHARE = "e2e/notes.spec.ts", "e2e/share.spec.ts"
OUTPUT = "tests/notes.test.ts"

SAVES = """test("saves a note", async ({ po }) => {
    await po.sendPrompt("save");
    expect(po.files()).toEqual(["a.txt"]);
    await po.snapshotMessages();
  })"""

GENERATED = """import { describe, expect, it } from "vitest";

describe("saves a note (integration)", () => {
  beforeAll(setUp);

  it("saves a note", async () => {
    await harness.streamChat("save");
  });
});

describe("lists notes (integration)", () => {
  it("lists notes", async () => {
    await harness.streamChat("list");
  });
});
"""

ODD_TEXT = (
    "a\x1b[31m\r\n::error::x ##[error]y 100%0A, `` ``` @octocat #12 | <script>window.ran=1</script> "
    '"q" {{ 7*7 }} {0} [l](https://example.test) */ ${x} 名前 \u202e\x9b\ud800'
)


def gap(code, *, kind="harness", blocking=True, line=5, file=SHARE):
    return Gap(code, kind, blocking, file, line, f"No `{code}` here.", f"Add {code}.", f"await po.{code}();")


def blocked(title, *gaps, status="blocked", line=4, spec=SHARE):
    return PlannedTest(spec, title, line, status, gaps=gaps)


SAMPLE = Plan(
    tests=(
        PlannedTest(
            NOTES,
            "saves a note",
            4,
            "migrated",
            "node",
            OUTPUT,
            assertions=(
                Assertion("e2e/po.ts", 40, "exact"),
                Assertion(NOTES, 6, "exact"),
                Assertion(NOTES, 7, "projected", "Sees stored messages, not rendered ones."),
            ),
            gaps=(gap("scaffold", blocking=False, file=NOTES),),
            verify=Verification("verified", 0.4, (BaselineResult("e2e/snapshots/saves.txt", "matches"),)),
            vitest_path=("saves a note (integration)", "saves a note"),
            baselines=(Baseline("e2e/snapshots/saves.txt", "saves a note 1"),),
            source=SAVES,
            end_line=8,
            fingerprint="f1",
        ),
        PlannedTest(
            NOTES,
            "lists notes",
            10,
            "migrated",
            "node",
            OUTPUT,
            verify=Verification(
                "differs",
                0.2,
                (
                    BaselineResult(
                        "e2e/snapshots/lists.txt", "differs", "@@ -1 +1 @@\n-old list\n+new list\n"
                    ),
                ),
            ),
            vitest_path=("lists notes (integration)", "lists notes"),
        ),
        blocked("shares", gap("upload")),
        blocked("shares twice", gap("upload", line=12), gap("oauth", line=13), line=11),
        blocked(
            "drags", gap("oauth", line=21), gap("layout", kind="browser"), status="browser-only", line=20
        ),
        blocked("later", status="skipped", line=30),
    ),
    files=(
        OutputFile("tests/edited.test.ts", "x", SHARE, action="refused", note="edited by hand"),
        OutputFile(OUTPUT, GENERATED, NOTES, "node", note="renamed: the name was taken"),
        OutputFile("tests/support.ts", "export {};\n"),
    ),
    errors=(Problem("e2e/broken.spec.ts", 3, "syntax error"),),
    notices=("Add happy-dom to devDependencies.",),
)


def with_text(text):
    """A plan with this text in every place that users' text can reach."""
    odd_gap = Gap(text, "harness", True, text, 2, text, text, text)
    verify = Verification("differs", 1.0, (BaselineResult(text, "differs", text),), text)
    checks = (Assertion(text, 1, "projected", text), Assertion(text, 1, "exact", text, layout=True))
    migrated = PlannedTest(text, text, 1, "migrated", "dom", text, checks, verify=verify, source=text)
    migrated = replace(migrated, layout_actions=(LayoutAction(text, 2, text),))
    return Plan(
        (migrated, replace(blocked(text, odd_gap, spec=text), source=text)),
        (OutputFile(text, text, text, note=text),),
        (Problem(text, 1, text),),
        (text,),
    )
