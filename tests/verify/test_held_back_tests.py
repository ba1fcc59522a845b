"""Tests that did not verify are switched off in their file, and on again."""

import json
import subprocess

import pytest
from tiny_project import NODE_MODULES, TinyProject

from migrator.codemod.output import stamp
from migrator.codemod.output.skip_marks import Hold

BODY = """import { describe, it } from 'vitest'

describe.skipIf(false)('é "a"', () => {
\tit('one', () => {})
\tit('two', () => {})
})
it.skip('the author’s own', () => {})
"""  # noqa: RUF001


@pytest.mark.parametrize("like", ["", "\ufeff\r\n"])
@pytest.mark.parametrize(("target", "stand_in"), [("node", ""), ("dom", ""), ("node", "vitest")])
def test_skipping_a_held_back_test_is_no_edit_and_survives_a_rewrite(target, stand_in, like):
    mark = stamp.Stamp("a.spec.ts", target, content=stamp.digest(BODY))
    hold = Hold(('é "a" > two', "a line\nbreak */"), stand_in)
    text = stamp.stamped(BODY, mark, like=like, hold=hold)
    file = stamp.parse(text)
    assert (file.hold, file.edited, stamp.without_stamp(text)) == (hold, False, BODY)
    assert stamp.stamped(BODY, mark, like=text) == text
    assert stamp.stamped(file.body, mark, like=text, hold=Hold()) == stamp.stamped(BODY, mark, like=like)


def test_deleting_a_skip_to_debug_the_test_is_no_edit():
    mark = stamp.Stamp("a.spec.ts", "node", content=stamp.digest(BODY))
    text = stamp.stamped(BODY, mark, hold=Hold(('é "a" > two',)))
    assert "it.skip('two'" in text
    assert not stamp.parse(text.replace("it.skip('two'", "it('two'")).edited


TESTS = """
it("sound", () => expect(greeting).toMatchSnapshot());
describe("set-up", () => {
  beforeAll(() => expect(greeting).toBe("mended"));
  it("fails", () => {});
});
"""


def generated(project, name, body, *titles, **fields):
    project.output(name, body, *titles)
    mark = json.dumps({"spec": "e2e/a.spec.ts", "target": "node", **fields})
    path = f"out/{name}.test.js"
    project.write(path, project.read(path).replace("migrate:1 {}", f"migrate:1 {mark}"))


@pytest.mark.slow
def test_the_suite_is_left_green_until_a_later_run_verifies(tmp_path):
    project = TinyProject(tmp_path, config={"maxWorkers": 1})
    generated(project, "a", TESTS.replace("greeting).toMatch", "1).toMatch"), "sound", "set-up > fails")
    generated(project, "b", 'expect(greeting).toBe("mended"); it("loads", () => {});', "loads")
    generated(
        project,
        "released",
        'it("the team\'s", () => expect(1).toBe(2));',
        "the team's",
        released=[["a", "b"]],
    )

    def held():
        project.verify()
        return [test.title for test in project.result.tests if test.held_back]

    assert held() == ["set-up > fails", "loads"]
    command = ["node", NODE_MODULES / "vitest/vitest.mjs", "run", "--reporter=json"]
    report = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)
    assert [
        file["name"].rpartition("/")[2] for file in report["testResults"] if file["status"] == "failed"
    ] == ["released.test.js"]
    assert (report["numPassedTests"], report["numPendingTests"]) == (1, 2)

    project.write("app.js", 'export const greeting = "mended";')
    assert held() == []
    assert "skip" not in project.read("out/a.test.js") + project.read("out/b.test.js")
