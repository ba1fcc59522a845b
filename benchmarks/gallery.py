"""Small pages on much used UI libraries: how many tests are proven, and are the seeded bugs caught?

python benchmarks/gallery.py CHECKOUT [SPEC...]

CHECKOUT is a copy of benchmarks/gallery, after `npm install` and `npm run build`. SPEC is a name such
as `mui`; the default is all. CHROMIUM may give the browser's path. Exits with 1 if a bug is missed,
or if the tests that are not proven differ from those in gallery/expectations.toml. Linux only.
"""

import argparse
import json
import subprocess
import sys
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from engines import WAYS, run_playwright, tests_of

EXPECTATIONS = Path(__file__).with_name("gallery") / "expectations.toml"
COLUMNS = ("Tests", "Proven", "Caught by Chromium", "Caught under exec", "On the emulator first")
SUFFIX = ".spec.ts"

Tests = list[dict[str, Any]]


def library_of(spec: str | Path) -> str:
    return Path(spec).name.removesuffix(SUFFIX)


def verify(checkout: Path, paths: Sequence[str]) -> Tests:
    command = [sys.executable, "-m", "migrator", *paths, "--verify", "--format", "json"]
    done = subprocess.run(command, cwd=checkout, stdout=subprocess.PIPE, text=True, check=False)
    report = json.loads(done.stdout or "{}")
    if report.get("errors") or not report.get("tests"):
        sys.exit(f"--verify exited with {done.returncode}: {report.get('errors', 'no report')}")
    tests: Tests = report["tests"]
    return tests


def failures_with_bugs(way: str, checkout: Path, paths: Sequence[str]) -> dict[str, Tests]:
    command = ["env", "GALLERY_BUGS=1", *WAYS[way], "npx", "playwright", "test", *paths]
    report, _ = run_playwright(command, checkout)
    return {
        library_of(suite["file"]): [test for test in tests_of(suite) if test["status"] == "unexpected"]
        for suite in report["suites"]
    }


def began_on_emulator(test: dict[str, Any]) -> bool:
    return {"type": "engine", "description": "emulator"} in test["annotations"]


def surprises(tests: Tests, expected: dict[str, str]) -> Iterator[str]:
    unproven = {test["title"]: test["gaps"] for test in tests if test["status"] != "migrated"}
    for title, gaps in unproven.items():
        # A test that fails with no bug would seem to catch one.
        if title not in expected or any(gap["code"] in ("fails-in-browser", "flaky") for gap in gaps):
            yield f'"{title}" is not proven: {"; ".join(gap["message"] for gap in gaps)}'
    for title in sorted(expected.keys() - unproven.keys()):
        yield f'"{title}" is in {EXPECTATIONS.name}, but is proven or gone'


def print_row(label: str, cells: Sequence[int]) -> None:
    shown = (("no", "yes")[cell] if isinstance(cell, bool) else str(cell) for cell in cells)
    print(f"| {label} | {' | '.join(shown)} |")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("specs", nargs="*", metavar="spec")
    given = parser.parse_args()
    if not (given.checkout / "dist").is_dir():
        parser.error("give a copy of benchmarks/gallery that is installed and built")
    expected = tomllib.loads(EXPECTATIONS.read_text(encoding="utf-8"))
    known = {library_of(spec) for spec in given.checkout.glob(f"e2e/*{SUFFIX}")}
    chosen = {library_of(spec) for spec in given.specs}
    if unknown := (chosen | expected.keys()) - known:
        parser.error(f"no such spec: {', '.join(sorted(unknown))}")
    paths = [f"e2e/{name}{SUFFIX}" for name in sorted(chosen)] or ["e2e"]
    verified = verify(given.checkout, paths)
    failed = {way: failures_with_bugs(way, given.checkout, paths) for way in WAYS}
    print(f"| Library | {' | '.join(COLUMNS)} |\n| --- |{' --: |' * len(COLUMNS)}")
    rows, problems = [], []
    for name in sorted(chosen or known):
        tests = [test for test in verified if library_of(test["spec"]) == name]
        plain, under_exec = failed["plain"].get(name, []), failed["exec"].get(name, [])
        proven = sum(test["status"] == "migrated" for test in tests)
        on_emulator = any(map(began_on_emulator, under_exec))
        rows.append((len(tests), proven, bool(plain), bool(under_exec), on_emulator))
        print_row(name, rows[-1])
        problems += [f"{name}: the {way} run missed the bug" for way in WAYS if not failed[way].get(name)]
        problems += [f"{name}: {each}" for each in surprises(tests, expected.get(name, {}))]
    totals = [sum(column) for column in zip(*rows, strict=True)]
    print_row(f"All {len(rows)}", totals)
    print(f"\n{totals[1] / totals[0]:.0%} of the tests are proven.", flush=True)
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
