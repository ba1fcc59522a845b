import json
import re
from dataclasses import replace

import pytest
from click.testing import CliRunner
from sample_plans import NOTES, SAMPLE, SHARE, with_text

from migrator.cli import main
from migrator.model import OutputFile, Plan, Shard
from migrator.report import FORMATS, render
from migrator.report.json_report import as_plan, dump, parse

MINIMAL = {
    "schema": 1,
    "tests": [
        {
            "spec": "a.spec.ts",
            "title": "group > works",
            "line": 4,
            "status": "migrated",
            "target": "node",
            "output": "a.test.ts",
            "assertions": [{"file": "a.spec.ts", "line": 8, "fidelity": "exact", "note": ""}],
            "gaps": [
                {"code": "c", "kind": "harness", "blocking": False, "file": "a.ts", "line": 6, "message": ""}
            ],
            "verify": {"state": "verified", "seconds": 1, "baselines": [{"path": "b", "state": "matches"}]},
        }
    ],
    "files": [{"path": "a.test.ts", "action": "create"}],
    "errors": [],
}


def load(text):
    return as_plan(parse(text))


def report(*args):
    return CliRunner().invoke(main, ["report", *map(str, args)])


def saved(path, plan, **options):
    path.write_text(dump(plan, **options), encoding="utf-8")
    return path


def shard(spec):
    return replace(
        SAMPLE,
        tests=tuple(test for test in SAMPLE.tests if test.spec == spec),
        files=tuple(file for file in SAMPLE.files if file.spec in (spec, "")),
    )


def has_shape(value, model):
    if isinstance(model, dict):
        return all(key in value and has_shape(value[key], model[key]) for key in model)
    return not isinstance(model, list) or not model or has_shape(value[0], model[0])


def test_has_the_public_fields():
    assert has_shape(json.loads(dump(SAMPLE)), MINIMAL)
    staying = json.loads(dump(SAMPLE))["tests"][2]
    assert (staying["target"], staying["output"], staying["verify"]) == (None, None, None)


def test_content_is_present_only_in_a_dry_run():
    assert not any("content" in file for file in json.loads(dump(SAMPLE))["files"])
    assert all("content" in file for file in json.loads(dump(SAMPLE, with_content=True))["files"])


@pytest.mark.parametrize("plan", [SAMPLE, Plan(), with_text('"\x1b\r\n名前\ud800')])
def test_loads_back_whole(plan):
    assert load(dump(plan, with_content=True)) == plan


@pytest.mark.parametrize("format", FORMATS)
def test_renders_a_report_with_only_the_public_fields(tmp_path, format):
    file = tmp_path / "saved with BOM.json"
    file.write_text(json.dumps({**MINIMAL, "added_later": 1}, indent=1), "utf-8-sig", newline="\r\n")
    result = report(file, "--format", format)
    assert result.exit_code == 0
    assert "a.test.ts" in result.stdout


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "r.json:1: not JSON"),
        (b'{\n"schema": 1,\n', "r.json:3: not JSON"),
        (b"[]", 'no "schema"'),
        (b'{"schema": 2, "tests": []}', "upgrade migrate"),
        (b'{"schema": 1, "gaps": []}', 'no "tests"'),
        (b'{"schema": 1, "tests": [], "files": [1]}', "$.files[0]"),
        (b'{"schema": 1, "tests": [{"spec": "a", "title": "t", "line": 1, "status": "ok"}]}', "[0].status"),
        ("{}".encode("utf-16"), "not UTF-8"),
        pytest.param(b"[" * 100_000, "not a valid report", id="deep"),
    ],
)
def test_a_bad_report_is_a_clear_error(tmp_path, content, complaint):
    (tmp_path / "r.json").write_bytes(content)
    result = report(tmp_path / "r.json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_a_missing_file_or_an_empty_folder_is_no_pass(tmp_path):
    missing, empty = report(tmp_path / "none.json"), report(tmp_path)
    assert (missing.exit_code, empty.exit_code) == (2, 2)
    assert "cannot be read" in missing.stderr
    assert "no .json report" in empty.stderr


@pytest.mark.parametrize("dry_run", [False, True])
@pytest.mark.parametrize("format", FORMATS)
def test_shards_merge_into_the_report_of_one_run(tmp_path, format, dry_run):
    saved(tmp_path / "1.json", shard(SHARE), with_content=dry_run)
    saved(tmp_path / "2.json", shard(NOTES), with_content=dry_run)
    assert report(tmp_path, "--format", format).stdout == render(SAMPLE, format, with_content=dry_run)


def test_a_support_file_that_one_shard_created_counts_as_created(tmp_path):
    for name, action in (("1.json", "unchanged"), ("2.json", "create"), ("3.json", "unchanged")):
        saved(tmp_path / name, Plan(files=(OutputFile("support.ts", "x", action=action),)))
    assert [file.action for file in load(report(tmp_path, "--format", "json").stdout).files] == ["create"]


def test_a_report_given_twice_counts_once(tmp_path):
    file = saved(tmp_path / "1.json", SAMPLE)
    assert report(file, file).stdout == render(SAMPLE, "text")


@pytest.mark.parametrize(
    "other", [Plan(tests=SAMPLE.tests[:1]), Plan(files=(replace(SAMPLE.files[1], content="other"),))]
)
def test_reports_of_different_runs_are_refused(tmp_path, other):
    result = report(saved(tmp_path / "1.json", SAMPLE), saved(tmp_path / "2.json", other))
    assert result.exit_code == 2
    assert re.search(r"1\.json on the .*; merge only the shards of one run", result.stderr)


@pytest.mark.parametrize(
    ("plan", "flags", "code"),
    [
        (SAMPLE, [], 2),
        (Plan(SAMPLE.tests), [], 1),
        (Plan(SAMPLE.tests[2:]), [], 0),
        (Plan(SAMPLE.tests[2:]), ["--strict"], 1),
        (Plan(files=SAMPLE.files[1:]), ["--check"], 1),
    ],
)
def test_exits_as_the_run_would(tmp_path, plan, flags, code):
    assert report(saved(tmp_path / "r.json", plan), *flags).exit_code == code


def test_a_missing_shard_is_an_error_unless_accepted(tmp_path):
    first = saved(tmp_path / "1.json", Plan(SAMPLE.tests[:1], shards=(Shard(1, 3),)))
    saved(tmp_path / "3.json", Plan(shards=(Shard(3, 3),)))
    result = report(tmp_path, first)
    assert result.exit_code == 2
    assert "The report of shard 2/3 is missing" in result.stdout and "1 migrated" in result.stdout
    assert "shard 2/3, 3/3 is missing" in report(first).stdout

    partial = report(tmp_path, "--partial", "--format", "json")
    assert partial.exit_code == 0
    (tmp_path / "both.txt").write_text(partial.stdout)
    assert report(tmp_path / "both.txt").exit_code == 2
    whole = report(tmp_path / "both.txt", saved(tmp_path / "2.json", Plan(shards=(Shard(2, 3),))))
    assert (whole.exit_code, whole.stdout) == (0, render(Plan(SAMPLE.tests[:1]), "text"))
    (tmp_path / "one.txt").write_text(report(first, "--format", "json").stdout)
    assert report(tmp_path / "one.txt", tmp_path).stdout == whole.stdout


def test_only_a_report_that_cannot_name_its_shard_may_be_the_missing_one(tmp_path):
    saved(tmp_path / "1.json", Plan(shards=(Shard(1, 2),)))
    saved(tmp_path / "other split.json", Plan(shards=(Shard(2, 999_999_999),)))
    assert "shard 2/2 is missing" in report(tmp_path).stdout
    saved(tmp_path / "other split.json", Plan())
    assert report(tmp_path).exit_code == 2
    (tmp_path / "released.json").write_text(json.dumps(MINIMAL))
    assert report(tmp_path).exit_code == 0
