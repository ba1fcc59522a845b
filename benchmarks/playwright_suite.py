"""Playwright's own tests/page as a judge of the emulator.

python benchmarks/playwright_suite.py CHECKOUT [--chromium REPORT] [--emulator REPORT] [--update] [FILTER...]

In CHECKOUT, at the commit in playwright_suite.toml, `npx playwright test` runs tests/page in one project on
the stock `page` fixture. A REPORT is Playwright's JSON: read if it exists, else written by a run. FILTERs
are Playwright's. A test is in scope if it needs neither layout nor Playwright's internals. Exits with 1 if
a test hangs, passes only on the emulator, or is in scope and does not do what playwright_suite.toml says.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from engines import WAYS, counts_of

Spec = dict[str, Any]
Place = tuple[str, int]

EXPECTATIONS = Path(__file__).with_suffix(".toml")
EMULATOR = [*WAYS["exec"][:-1], "--engine", "emulator", "--"]
# Whole files, by name. They are counted and never run.
LEFT_OUT = {"layout": "screenshot|bounding-box|wheel", "internals": "leaks|-gc|snapshot-ai|highlight"}
LAYOUT = re.compile(
    r"""[bB]ounding(Box|ClientRect) | [sS]creenshot | InViewport | IntersectionObserver | \bboxes:
    | \b(offset|client|scroll)(Width|Height|Top|Left)\b | \b(offset|page)[XY]\b | \bscroll(Y|To\(|By\()
    | mouse\.(move|click|dblclick|wheel)\( | [pP]osition:\ \{ | \bsteps:
    | :(right-of|left-of|above|below|near)\(""",
    re.VERBOSE,
)
# Where an action lands is often said only by the title: the geometry is in an asset or a style.
LAYOUT_TITLE = re.compile(
    r"""scroll | offscreen | viewport | obscured | hit\ t | stable | animating | transformed | rotated
    | behind | overlaid | covers | wrapped\ link | 1x1 | with\ (border|fixed)""",
    re.VERBOSE,
)
INTERNALS = re.compile(
    r"""toImpl | __testHook | __pw | __injectedScript | CDP | \biso\b | coreServer | globToRegex | urlMatches
    | \b(page|frame|context|locator|handle)(\ as\ any\))?\._ | internal: | requestGC | ['"]crash['"]
    | mode:\ 'ai' | aria-ref | matcherResult\b.*\b(log|ariaSnapshot) | kTargetClosed | stripAnsi
    | resolved\ to | \bstack\b.*(__filename|\.spec\.) | \A.*(\bleak|stack\ trace)""",
    re.VERBOSE,
)
# What an error's text is compared with. Under an `if`, it is each browser's own wording.
WORDING = re.compile(
    r"""^(?P<branch>.*\b(if|else)\b.*\n)?.*
    ( expect.*(\.message|[eE]rr(or)?\d?\b(?!\.)|\bmessage\)|e\.toString)
      .*?(?<!not)\.to(Contain|Be|Match|Equal)
    | (?<!not)\.toThrow(Error)? )
    \(\s*(?P<quote>['"`/])(?P<text>(\\.|(?!(?P=quote))[\s\S])*)""",
    re.VERBOSE | re.MULTILINE,
)
BROWSER_WORDING = re.compile("net::|Failed to fetch|is not (defined|a function)|unexpected token|ENOENT")
HANG = re.compile("A script did not return|worker process exited unexpectedly", re.IGNORECASE)


def specs_of(suite: dict[str, Any]) -> Iterator[Spec]:
    yield from suite.get("specs", ())
    for inner in suite.get("suites", ()):
        yield from specs_of(inner)


def run(checkout: Path, prefix: Sequence[str], words: Iterable[str], kept: Path | None) -> dict[str, Spec]:
    with tempfile.TemporaryDirectory(prefix="benchmark-") as scratch:
        report = kept.resolve() if kept else Path(scratch, "report.json")
        if not report.exists():
            done = subprocess.run(
                [*prefix, "npx", "playwright", "test", "--reporter=json", f"--output={scratch}/out", *words],
                cwd=checkout,
                env=os.environ | {"PLAYWRIGHT_JSON_OUTPUT_NAME": str(report)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                check=False,
            )
            if not report.exists():
                sys.exit(f"Playwright wrote no report.\n{done.stderr.decode(errors='replace')[-3000:]}")
        found = json.loads(report.read_bytes())
    if not (specs := {spec["id"]: spec for spec in specs_of(found)}):
        sys.exit("\n".join(["Playwright reported no test.", *(each["message"] for each in found["errors"])]))
    return specs


def place_of(spec: Spec) -> Place:
    return spec["file"], spec["line"]


def source_of(checkout: Path, spec: Spec) -> str:
    lines = (checkout / "tests/page" / spec["file"]).read_text("utf-8").split("\n")[spec["line"] - 1 :]
    end = re.compile(rf" {{{len(lines[0]) - len(lines[0].lstrip())}}}\}}\);")
    return "\n".join(lines[: next((n for n, line in enumerate(lines) if end.match(line)), 0) + 1])


def left_out(spec: Spec) -> str | None:
    return next((kind for kind, names in LEFT_OUT.items() if re.search(names, spec["file"])), None)


def kind_of(checkout: Path, spec: Spec) -> str:
    if kind := left_out(spec):
        return kind
    source = source_of(checkout, spec)
    if LAYOUT.search(source) or LAYOUT_TITLE.search(spec["title"]):
        return "layout"
    phrases = (found["text"] for found in WORDING.finditer(source) if not found["branch"])
    # A phrase that is also in the rest of the body is one that the test threw itself.
    rest = WORDING.sub("", source).partition("\n")[2]
    quotes = any(" " in each and each not in rest and not BROWSER_WORDING.search(each) for each in phrases)
    return "internals" if quotes or INTERNALS.search(source) else "in scope"


def status_of(spec: Spec | None) -> str:
    results = spec["tests"][0]["results"] if spec else []
    return str(results[-1]["status"]) if results else "not run"


def message_of(spec: Spec | None) -> str:
    results = spec["tests"][0]["results"] if spec else []
    text = "\n".join(error["message"] for result in results for error in result["errors"])
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def cause_of(spec: Spec | None) -> str | None:
    """Why the test does not count as passing on the emulator."""
    if spec and counts_of({"specs": [spec]})["Browser"]:
        return "ran in the browser"
    if (status := status_of(spec)) not in ("failed", "timedOut"):
        return None if status == "passed" else status
    if HANG.search(message := message_of(spec)):
        return "hang"
    if found := re.search(r"^(?:\w*Error: )*(.* is not supported without a browser)", message, re.MULTILINE):
        return found[1]
    return "time-out" if status == "timedOut" or re.search(r"Timeout \d+ms exceeded", message) else "other"


def show(heading: str, places: Iterable[Place]) -> bool:
    names = [f"  {file}:{line}" for file, line in sorted(places)]
    print(f"{heading}: {len(names)}", *names, sep="\n")
    return bool(names)


def write_expectations(commit: str, failing: set[Place]) -> None:
    rows = ["# Written by playwright_suite.py --update.", f'commit = "{commit}"', ""]
    rows += ["# The lines of the tests in scope that pass in Chromium and not on the emulator.", "[failing]"]
    for name in sorted({file for file, _ in failing}):
        rows.append(f'"{name}" = {sorted(line for file, line in failing if file == name)}')
    EXPECTATIONS.write_text("\n".join(rows) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("filters", nargs="*", metavar="FILTER")
    parser.add_argument("--chromium", type=Path, metavar="REPORT")
    parser.add_argument("--emulator", type=Path, metavar="REPORT")
    parser.add_argument("--update", action="store_true", help="rewrite the expectations of these tests")
    parser.add_argument("--in-scope", action="store_true", help="run only the tests in scope")
    parser.add_argument("--failures", type=Path, metavar="FILE", help="write each failure's message there")
    given = parser.parse_intermixed_args()
    checkout: Path = given.checkout
    if not (checkout / "tests/page").is_dir():
        parser.error(f"{checkout} has no tests/page")
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=checkout, text=True).strip()
    expected = tomllib.loads(EXPECTATIONS.read_text())
    known = {(file, line) for file, lines in expected["failing"].items() for line in lines}
    if commit != expected["commit"]:
        if given.filters or not given.update:
            sys.exit(f"The expectations are for {expected['commit']}. Use --update, with no filter.")
        known = set()

    tests = run(checkout, [], ["--list", *given.filters], None)
    kinds = {key: kind_of(checkout, spec) for key, spec in tests.items()}
    print(f"Tests: {len(tests)} ({', '.join(f'{n} {kind}' for kind, n in Counter(kinds.values()).items())})")

    def run_these(keys: Sequence[str], prefix: Sequence[str], kept: Path | None) -> dict[str, Spec]:
        if not keys:
            sys.exit("None of them is to be run.")
        return run(checkout, prefix, sorted({"/{}:{}".format(*place_of(tests[key])) for key in keys}), kept)

    chosen = [
        key for key in tests if (kinds[key] == "in scope" if given.in_scope else not left_out(tests[key]))
    ]
    chromium = run_these(chosen, [], given.chromium)
    judged = [key for key in chosen if kinds[key] == "in scope" and status_of(chromium.get(key)) == "passed"]
    emulator = run_these(judged if given.in_scope else chosen, EMULATOR, given.emulator)
    causes = {key: cause for key in chosen if (cause := cause_of(emulator.get(key)))}

    # Tests of `expect` on plain values would flatter the figure, so it is also given without them.
    with_page = [key for key in judged if re.search(r"\bpage\b", source_of(checkout, tests[key]))]
    for heading, keys in ("In scope and passing in Chromium", judged), ("Those that use a page", with_page):
        passed = sum(key not in causes for key in keys)
        print(f"{heading}: {len(keys)}; on the emulator: {passed} ({passed / max(len(keys), 1):.1%})")
    for cause, count in Counter(causes[key] for key in judged if key in causes).most_common():
        print(f"{count:6} {cause}")
    if given.failures:
        blocks = (
            "## {}:{} {}\n".format(*place_of(tests[key]), tests[key]["title"])
            + f"{kinds[key]}; Chromium: {status_of(chromium.get(key))}; {cause}\n"
            + f"{message_of(emulator.get(key))}\n"
            for key, cause in causes.items()
        )
        given.failures.write_text("\n".join(blocks), "utf-8", "replace")

    wrong = [
        key for key in chosen if key not in causes and status_of(chromium.get(key)) in ("failed", "timedOut")
    ]
    surprises = [
        show("Pass on the emulator, fail in Chromium", (place_of(tests[key]) for key in wrong)),
        show("Hang", (place_of(tests[key]) for key, cause in causes.items() if cause == "hang")),
    ]
    seen = {place_of(tests[key]) for key in judged}
    failing = {place_of(tests[key]) for key in judged if key in causes}
    if given.update:
        write_expectations(commit, known - {place_of(spec) for spec in tests.values()} | failing)
    else:
        surprises += [show("Newly failing", failing - known), show("Newly passing", known & seen - failing)]
    sys.exit(any(surprises))


if __name__ == "__main__":
    main()
