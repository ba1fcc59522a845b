"""A web app's own test command, plainly and under `migrate exec`, in turn. Linux only.

python benchmarks/engines.py CHECKOUT [--runs N] -- COMMAND...

CHECKOUT is installed and has its migrate.lock. COMMAND runs there, and must hand further arguments to
Playwright: `npm run test:e2e --`, not `npm run test:e2e`. CPU counts all that it starts, the app's
servers too. Each way has a row for each run and, with several, one of medians.
"""

import argparse
import ctypes
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

WAYS = {"plain": [], "exec": [sys.executable, "-m", "migrator", "exec", "--"]}
COLUMNS = ("Seconds", "CPU", "Passed", "Failed", "Flaky", "Skipped", "Emulator", "Browser", "Fell back")
_OUTCOMES = {"expected": "Passed", "unexpected": "Failed", "flaky": "Flaky", "skipped": "Skipped"}
_SET_CHILD_SUBREAPER = 36


def cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def tests_of(suite: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for spec in suite.get("specs", ()):
        yield from spec["tests"]
    for inner in suite.get("suites", ()):
        yield from tests_of(inner)


def counts_of(report: dict[str, Any]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for test in tests_of(report):
        counts[_OUTCOMES[test["status"]]] += 1
        engines = [note["description"] for note in test["annotations"] if note["type"] == "engine"]
        if engines and test["status"] != "skipped":
            counts[engines[-1].capitalize()] += 1
            counts["Fell back"] += engines[0] != engines[-1]
    return counts


def run_playwright(command: Sequence[str], checkout: Path) -> tuple[dict[str, Any], float]:
    """Its JSON report, and its seconds."""
    # A script that started the app's servers may have made them our children, with `exec`.
    others = psutil.Process().children(recursive=True)
    with tempfile.TemporaryDirectory(prefix="benchmark-") as scratch:
        report, log = Path(scratch, "report.json"), Path(scratch, "log")
        start = time.perf_counter()
        with log.open("wb") as output:
            subprocess.run(
                [*command, "--reporter=json", f"--output={Path(scratch, 'results')}"],
                cwd=checkout,
                env=os.environ | {"PLAYWRIGHT_JSON_OUTPUT_NAME": str(report)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                check=False,
            )
        seconds = time.perf_counter() - start
        leftovers = [each for each in psutil.Process().children(recursive=True) if each not in others]
        for process in leftovers:
            with suppress(psutil.Error):
                process.kill()
        psutil.wait_procs(leftovers, timeout=10)
        found = json.loads(report.read_bytes()) if report.exists() else {}
        if not counts_of(found):
            errors = [error.get("message", "") for error in found.get("errors", ())]
            sys.exit("\n".join(["The command reported no test.", *errors, log.read_text()[-3000:]]))
    return found, seconds


def measure(command: Sequence[str], checkout: Path) -> dict[str, float]:
    before = cpu_of_children()
    report, seconds = run_playwright(command, checkout)
    return {**counts_of(report), "Seconds": seconds, "CPU": cpu_of_children() - before}


def print_row(way: str, label: str, runs: Sequence[dict[str, float]]) -> None:
    medians = (statistics.median(run.get(column, 0) for run in runs) for column in COLUMNS)
    print(f"| {way} | {label} | {' | '.join(f'{round(each, 1):g}' for each in medians)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--runs", type=int, default=1)
    # argparse would also drop a `--` of the command's own.
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    given, command = parser.parse_args(words[:split]), words[split + 1 :]
    if not command or not given.checkout.is_dir():
        parser.error("give a folder, and its command after --")
    # A browser's processes outlive their parent. As their new one, we are told their CPU time.
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)
    print(f"| Way | Run | {' | '.join(COLUMNS)} |\n| --- | --- |{' --: |' * len(COLUMNS)}", flush=True)
    runs: dict[str, list[dict[str, float]]] = {way: [] for way in WAYS}
    for number in range(1, given.runs + 1):
        for way, prefix in WAYS.items():
            runs[way].append(measure([*prefix, *command], given.checkout))
            print_row(way, str(number), runs[way][-1:])
    if given.runs > 1:
        for way, each in runs.items():
            print_row(way, "median", each)


if __name__ == "__main__":
    main()
