"""A web app's own test command, plainly, under `migrate exec` and on two peers, in turn. Linux only.

python benchmarks/engines.py CHECKOUT [--runs N] [--tuned] [--lightpanda PROGRAM] -- COMMAND...

CHECKOUT is installed and has its migrate.lock. COMMAND runs there, and must hand further arguments to
Playwright: `npm run test:e2e --`, not `npm run test:e2e`. No way records a trace or a video. Each has a row
for each run and, with several, one of medians. A peer is stopped once it is clearly no faster than Chromium.

CPU is in seconds, of all that the command starts. Memory is the peak of a worker with its browser. The floor
is what a client that cost nothing would take: the servers' CPU and each worker's sleeps, in the plain runs.
"""

import argparse
import ctypes
import json
import os
import resource
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from process_usage import Usage

WAYS = {"plain": [], "exec": [sys.executable, "-m", "migrator", "exec", "--"]}
COLUMNS = (
    *("Seconds", "Client CPU", "Server CPU", "Worker MB"),
    *("Passed", "Failed", "Flaky", "Skipped", "Emulator", "Browser", "Fell back"),
)
_PEERS = Path(__file__).with_name("peers.cjs").resolve()
_OUTCOMES = {"expected": "Passed", "unexpected": "Failed", "flaky": "Flaky", "skipped": "Skipped"}
# Without these it would see no page's styles, frames or workers.
_LIGHTPANDA_OPTIONS = [
    word for kind in ("stylesheet", "iframe", "worker") for word in ("--load-resources", kind)
]
# In multiples of the plain run's time. A peer waits out a timeout in each test that it fails.
_PEER_LIMITS = {"tuned": 1.5, "lightpanda": 1}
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


def run_playwright(
    command: Sequence[str], checkout: Path, variables: Mapping[str, str] = {}, reporters: str = "json"
) -> tuple[dict[str, Any], float]:
    """Its JSON report, and its seconds."""
    # A script that started the app's servers may have made them our children, with `exec`.
    others = psutil.Process().children(recursive=True)
    with tempfile.TemporaryDirectory(prefix="benchmark-") as scratch:
        report, log = Path(scratch, "report.json"), Path(scratch, "log")
        start = time.perf_counter()
        with log.open("wb") as output:
            subprocess.run(
                [*command, f"--reporter={reporters}", f"--output={Path(scratch, 'results')}"],
                cwd=checkout,
                env={**os.environ, **variables, "PLAYWRIGHT_JSON_OUTPUT_NAME": str(report)},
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


@contextmanager
def browser_server(program: Path | None) -> Iterator[str]:
    """Lightpanda's address."""
    if not program:
        yield ""
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        [program, "serve", "--port", str(port), *_LIGHTPANDA_OPTIONS],
        env=os.environ | {"LIGHTPANDA_DISABLE_TELEMETRY": "true"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        yield f"ws://127.0.0.1:{port}"
    finally:
        server.kill()
        server.wait()


def measure(way: str, command: Sequence[str], checkout: Path, lightpanda: Path | None) -> dict[str, float]:
    before = cpu_of_children()
    usage = Usage(ignored=psutil.Process().children(recursive=True))
    usage.start()
    with tempfile.NamedTemporaryFile() as sleeps, browser_server(lightpanda) as endpoint:
        variables = {
            "NODE_OPTIONS": f"{os.environ.get('NODE_OPTIONS', '')} --require={json.dumps(str(_PEERS))}",
            "BENCHMARK_WAY": way,
            "BENCHMARK_CDP": endpoint,
            "BENCHMARK_SLEEPS": sleeps.name,
        }
        words = [*WAYS.get(way, ()), *command, "--trace=off"]
        report, seconds = run_playwright(words, checkout, variables, f"json,{_PEERS}")
        slept = sum(map(float, sleeps))
    usage.finish()
    workers = report.get("config", {}).get("metadata", {}).get("actualWorkers", 1)
    return {
        **counts_of(report),
        "Seconds": seconds,
        "Client CPU": cpu_of_children() - before - usage.server_seconds,
        "Server CPU": usage.server_seconds,
        "Worker MB": usage.peak_worker_bytes // 10**6,
        "Floor": usage.server_seconds + slept / workers,
    }


def print_row(way: str, label: str, runs: Sequence[dict[str, float]]) -> None:
    medians = (statistics.median(run.get(column, 0) for run in runs) for column in COLUMNS)
    print(f"| {way} | {label} | {' | '.join(f'{round(each, 1):g}' for each in medians)} |", flush=True)


def split_command(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, list[str]]:
    # argparse would also drop a `--` of the command's own.
    words = sys.argv[1:]
    split = words.index("--") if "--" in words else len(words)
    given, command = parser.parse_args(words[:split]), words[split + 1 :]
    if not command or not given.checkout.is_dir():
        parser.error("give a folder, and its command after --")
    # A browser's processes outlive their parent. As their new one, we are told their CPU time.
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)
    return given, command


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--peer-runs", type=int, metavar="N", help="fewer runs for the two peers")
    parser.add_argument("--tuned", action="store_true", help="also Chromium with no images or fonts")
    parser.add_argument("--lightpanda", type=Path, metavar="PROGRAM", help="also Playwright on that")
    given, command = split_command(parser)
    print(f"| Way | Run | {' | '.join(COLUMNS)} |\n| --- | --- |{' --: |' * len(COLUMNS)}", flush=True)
    ways = [*WAYS, *["tuned"] * given.tuned, *["lightpanda"] * bool(given.lightpanda)]
    runs: dict[str, list[dict[str, float]]] = {way: [] for way in ways}
    for number in range(1, given.runs + 1):
        for way in ways if number <= (given.peer_runs or given.runs) else WAYS:
            lightpanda = given.lightpanda if way == "lightpanda" else None
            limit = []
            if way in _PEER_LIMITS:
                limit = [f"--global-timeout={int(runs['plain'][-1]['Seconds'] * _PEER_LIMITS[way] * 1000)}"]
            runs[way].append(measure(way, [*command, *limit], given.checkout, lightpanda))
            print_row(way, str(number), runs[way][-1:])
    if given.runs > 1:
        for way, each in runs.items():
            print_row(way, "median", each)
    print(f"\nThe floor is {statistics.median(run['Floor'] for run in runs['plain']):.1f} s.")


if __name__ == "__main__":
    main()
