"""One spec again after a save under `migrate exec --watch`, beside the same spec in Chromium. Linux only.

python benchmarks/watch.py CHECKOUT SPEC [--runs N] -- COMMAND...

CHECKOUT has its migrate.lock, and its server is up. COMMAND is Playwright's, as for engines.py.
"""

import argparse
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

from engines import WAYS, run_playwright, split_command

# How long someone edits, at least, between two saves.
EDITING_SECONDS = 4


def seconds_after_saves(command: list[str], checkout: Path, spec: Path, runs: int) -> list[float]:
    words = [*WAYS["exec"][:-1], "--watch", "--", *command, "--reporter=dot"]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(words, cwd=checkout, text=True, **pipes) as process:
        ends = (line for line in process.stderr or () if line.startswith(("migrate:", "Error:")))
        next(ends)
        times = []
        for _ in range(runs):
            time.sleep(EDITING_SECONDS)
            start = time.perf_counter()
            spec.write_bytes(spec.read_bytes())
            print(next(ends), end="", file=sys.stderr)
            times.append(time.perf_counter() - start)
        process.send_signal(signal.SIGINT)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("spec", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    given, command = split_command(parser)
    command += ["--trace=off"]
    at = command.index("test") + 1
    command.insert(at, str(given.spec))
    plain = statistics.median(run_playwright(command, given.checkout)[1] for _ in range(given.runs))
    watched = statistics.median(
        seconds_after_saves(command, given.checkout, given.checkout / given.spec, given.runs)
    )
    print(f"Chromium {plain:.1f} s; after a save {watched:.1f} s, which is {watched / plain:.2f} of that.")


if __name__ == "__main__":
    main()
