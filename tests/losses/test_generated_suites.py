"""Random suites are migrated, verified and pruned. Playwright and vitest then say where each test is."""

import itertools
import json
import os
import random
import subprocess

import pytest
from loss_cases import commit, lay, migrate

pytestmark = pytest.mark.release

SEED = int(os.environ.get("SUITE_SEED", 1))
SPECS = 14


class Author:
    """Writes one spec in a style of its own. Each test has a title that no other has."""

    def __init__(self, seed, name):
        self.random, self.name = random.Random(f"{seed}{name}"), name
        self.numbers = itertools.count()
        self.end, self.quote = self.random.choice([";", ""]), self.random.choice("\"'")
        self.indent = self.random.choice(["  ", "\t"])
        self.head, self.files, self.dormant = ['import { test, expect } from "./fixtures"'], {}, []

    def fresh(self):
        return f"{self.name}_{next(self.numbers)}"

    def test(self, title=None, *, moves=None, check=""):
        moves = self.random.random() < 0.6 if moves is None else moves
        steps = ["await shop.add(2)", "expect(await shop.total()).toBe(2)", *filter(None, [check])]
        body = "; ".join(steps if moves else ["await shop.unmapped()", *steps])
        return f"test({title or json.dumps(self.fresh())}, async ({{ shop }}) => {{ {body} }})"

    def block(self, depth):
        kinds = [self.plain, self.plain, self.loop, self.one_line, self.helper, self.constant, self.asleep]
        kinds += [self.imported, self.handed_on] if depth == 0 else []
        kinds += [lambda: self.group(depth + 1)] * 3 if depth < 2 else []
        return [each for _ in range(self.random.randint(1, 4)) for each in self.random.choice(kinds)()]

    def lines(self, statements):
        starts = [";" if each[0] == "[" and not self.end else "" for each in statements]
        return "".join(f"{start}{each}{self.end}\n" for start, each in zip(starts, statements, strict=True))

    def braces(self, statements):
        return "{\n" + "".join(self.indent + line for line in self.lines(statements).splitlines(True)) + "}"

    def plain(self):
        return [self.random.choice(["", "// About it.\n"]) + self.test()]

    def loop(self):
        test = self.test(f"`{self.fresh()}_${{n}}`")
        forms = [
            "for (const n of [1, 2]) BLOCK",
            "for (const n of [1, 2]) TEST",
            "[1, 2].forEach((n) => TEST)",
        ]
        form = self.random.choice([*forms, "[1, 2].forEach((n) => BLOCK)"])
        return [form.replace("BLOCK", self.braces([test])).replace("TEST", test)]

    def one_line(self):
        return [self.random.choice([", ", "; "]).join(self.test() for _ in range(3))]

    def helper(self):
        name = self.fresh()
        calls = [f'{name}("{self.fresh()}")' for _ in range(2)]
        return [f"const {name} = (title: string) => {self.braces([self.test('title')])}", *calls]

    def constant(self):
        name = self.fresh()
        return [f"const {name} = [1]", *(self.test(check=f"expect({name}).toEqual([1])") for _ in range(2))]

    def asleep(self):
        self.dormant.append(self.test())
        form = self.random.choice(["// {1}\n{0}", "if (true) {0}; else {1}"])
        return [form.format(self.test(), self.dormant[-1])]

    def imported(self):
        """A file with a test and a hook of its own, loaded for a constant or for its effects."""
        name = self.fresh()
        hook = f'test.beforeEach(() => {{ process.env.{name} = "set" }})'
        own = self.test(moves=False, check=f'expect(process.env.{name}).toBe("set")')
        statements = [
            self.head[0],
            f"export const {name} = 1",
            *([hook, own] if self.coin() else [self.test(moves=False)]),
        ]
        self.files[f"e2e/{name}.ts"] = self.lines(statements)
        if self.coin():
            self.head.append(f'import "./{name}"')
            return [self.test()]
        self.head.append(f'import {{ {name} }} from "./{name}"')
        return [self.test(check=f"expect({name}).toBe(1)")]

    def handed_on(self):
        """A statement of one block that a test outside it relies on."""
        name = self.fresh()
        group = f'test.describe("{self.fresh()}", () => {self.braces([f"{name} = 1", self.test()])})'
        return [f"let {name} = 0", group, self.test(moves=False, check=f"expect({name}).toBe(1)")]

    def group(self, depth):
        hooks = ["test.beforeEach(async ({ shop }) => { await shop.add(0) })"] * self.coin()
        title = f'"{self.fresh()}", ' * (self.random.random() < 0.8)
        return [f"test.describe({title}() => {self.braces(hooks + self.block(depth))})"]

    def coin(self):
        return self.random.random() < 0.5

    def write(self):
        body = self.block(0) + self.block(0)
        text = self.lines(self.head + body).replace('"', self.quote)
        self.dormant = [each.replace('"', self.quote) for each in self.dormant]
        return {
            **self.files,
            f"e2e/{self.name}.spec.ts": text.replace("\n", self.random.choice(["\n", "\r\n"])),
        }


def output_of(root, *command):
    done = subprocess.run(["node", *command], cwd=root, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout[-4000:] + done.stderr[-4000:]
    return json.loads(done.stdout)


def in_playwright(root, *options):
    suites = output_of(root, "node_modules/@playwright/test/cli.js", "test", "--reporter=json", *options)[
        "suites"
    ]
    for suite in suites:
        suites += suite.get("suites", [])
    return sorted(spec["title"] for suite in suites for spec in suite["specs"])


def in_vitest(root):
    files = output_of(root, "node_modules/vitest/vitest.mjs", "run", "--no-cache", "--reporter=json")[
        "testResults"
    ]
    return [
        test["title"] for file in files for test in file["assertionResults"] if test["status"] == "passed"
    ]


def test_each_test_ends_in_exactly_one_suite(tmp_path):
    authors = [Author(SEED, f"s{number}") for number in range(SPECS)]
    files = {path: text for author in authors for path, text in author.write().items()}
    files["vitest.config.ts"] = (
        'export default { test: { pool: "threads", isolate: false, include: ["tests/**/*.test.ts"] } };'
    )
    root = lay(tmp_path, files=files)
    before = in_playwright(root, "--list")
    migrate(root, "e2e", "--verify")
    migrate(commit(root), "prune", "e2e")

    stayed, moved = in_playwright(root), in_vitest(root)
    assert sorted(stayed + moved) == before
    assert min(len(stayed), len(moved)) > len(before) / 5
    for author in authors:
        assert all(each in (root / f"e2e/{author.name}.spec.ts").read_text() for each in author.dormant)
    assert migrate(commit(root), "prune", "e2e")["files"] == []
