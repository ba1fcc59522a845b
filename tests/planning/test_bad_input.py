import pytest
from specs import HEAD, one_test, shape

from migrator.codemod.planning import plan
from migrator.codemod.profiles import profile_for
from migrator.project.checkout import Project

GOOD = one_test('  await po.sendPrompt("hi");')
DOUBLING = (
    "".join(f"function f{n}() {{ f{n + 1}(); f{n + 1}(); }}\n" for n in range(40)) + "function f40() {}"
)


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (HEAD + 'test("t", async ({ po }) => {\n  await po.sendPrompt("hi";\n});', 4, "syntax error"),
        (b"\n\ncaf\xe9", 3, "not UTF-8"),
        (GOOD.encode("utf-16"), 1, "not UTF-8"),
        (b"\n\0\1\2", 2, "binary"),
        (
            'import { test } from "./absent";\ntest("t", () => {});',
            1,
            'cannot find the imported module "./absent"',
        ),
        ("//" + "x" * 2_000_000, 0, "larger than the limit"),
        (HEAD + "for (let n = 0; n < 1e6; n++) test(`${n}`, () => {});", 3, "limit of 10,000 tests"),
        (one_test("const deep = " + "[" * 20_000 + "]" * 20_000 + ";"), 0, "nested too deeply"),
        (one_test("f0();") + DOUBLING, None, "too much code to analyse"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_spec_is_named_and_the_batch_goes_on(corpus_root, content, line, cause):
    (corpus_root / "e2e-tests/bad.spec.ts").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    (corpus_root / "e2e-tests/good.spec.ts").write_text(GOOD)

    result = plan(profile_for(Project.open(corpus_root)), ["e2e-tests/bad.spec.ts", "e2e-tests/good.spec.ts"])

    [error] = result.errors
    assert (error.file, error.line) == ("e2e-tests/bad.spec.ts", error.line if line is None else line)
    assert cause in error.message
    assert [(test.spec, test.status) for test in result.tests] == [("e2e-tests/good.spec.ts", "migrated")]


def test_an_import_cycle_is_read_like_any_other_import(plan_spec):
    files = {
        "e2e-tests/a.ts": 'import { b } from "./b"; export const a = "tc=basic"; export const c = () => b;',
        "e2e-tests/b.ts": 'import { a } from "./a"; export const b = a; export * from "./a";',
    }

    result = plan_spec(one_test("await po.sendPrompt(b);", HEAD + 'import { b } from "./b";'), files=files)

    assert shape(result) == shape(plan_spec(GOOD))


def test_an_error_in_a_part_of_a_helper_that_is_not_used_blocks_nothing(plan_spec):
    helper = 'export const word = "hi";\nexport function unused() { return (1 +; }\n'
    spec = one_test("await po.sendPrompt(word);", HEAD + 'import { word } from "./words";')

    assert shape(plan_spec(spec, files={"e2e-tests/words.ts": helper})) == shape(plan_spec(GOOD))


@pytest.mark.parametrize(
    "code",
    ['let rows: import("fs").Stats[] = [];', "const run = async <T,>(x: T) => x; await run<string>('a');"],
)
def test_valid_typescript_that_trips_the_grammar_is_accepted(plan_spec, code):
    assert shape(plan_spec(one_test(f'{code}\nawait po.sendPrompt("hi");'))) == shape(plan_spec(GOOD))


def test_a_name_that_is_not_utf8_is_an_error_of_that_spec(plan_spec):
    [error] = plan_spec(GOOD, name="caf\udce9.spec.ts").errors

    assert (error.file, error.message) == (
        "e2e-tests/caf\udce9.spec.ts",
        "the file name is not UTF-8; rename the file",
    )
