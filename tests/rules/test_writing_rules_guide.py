"""Follows docs/writing-rules.md, and runs what it migrates under vitest."""

import json
import re
import shlex

from shop_project import BLOCKS, EXAMPLES, GUIDE, REPOSITORY, Shop

from migrator import api

OUTPUT = "test/migrated/cart.integration.test.ts"


def test_the_guide_from_start_to_end(tmp_path):
    shop = Shop(tmp_path)
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/vitest").symlink_to(
        REPOSITORY / "node_modules/vitest", target_is_directory=True
    )
    start, finish = (
        [shlex.split(line)[1:] for line in code.splitlines()] for kind, code in BLOCKS if kind == "sh"
    )

    first, second = json.loads(shop.run("e2e", "--format", "json").stdout)["tests"]
    assert (first["status"], second["status"]) == ("migrated", "blocked")
    assert " ".join(EXAMPLES[f"In {OUTPUT}"].split()) in " ".join(shop.read(OUTPUT).split())
    assert f"{second['gaps'][0]['file']}:{second['gaps'][0]['line']}" == start[0][-1]

    assert shop.run(*start[0]).exit_code == 0
    shop.write("migrate_rules.py", EXAMPLES["migrate_rules.py"])
    for command in finish:
        result = shop.run(*command, "--format", "json")
        assert result.exit_code == 0, result.output
    assert [test["verify"]["state"] for test in json.loads(result.stdout)["tests"]] == ["verified"] * 2

    shop.edit("test/harness.ts", "* count", "")
    result = shop.run(*finish[-1], "--format", "json")
    assert [test["verify"]["state"] for test in json.loads(result.stdout)["tests"]] == ["failed", "verified"]


def test_the_guide_covers_the_api():
    assert [name for name in api.__all__ if not re.search(rf"`{name}[`(]", GUIDE)] == []
