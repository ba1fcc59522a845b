"""In watch mode, the time from saving a file of the app to the result of one migrated file.

python benchmarks/watch.py CHECKOUT APP_FILE FILE_FILTER
"""

import argparse
import os
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path

# Between a result and the next edit. Nobody types faster.
PAUSE = 3


def wait_for_result(lines: Iterable[str]) -> None:
    for line in lines:
        if "Waiting for file changes" in line:
            return
        if "Watching for file changes" in line:
            break
    sys.exit("The tests did not pass, so their time says nothing.")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("app_file", help="under src/; it is saved with the text that it has")
    parser.add_argument("filter", help="a part of the name of the migrated file")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    root = given.checkout.resolve()
    command = [root / "node_modules/.bin/vitest", "--watch", "--config", "vitest.migrated.config.ts"]
    vitest = subprocess.Popen(
        [*command, given.filter],
        cwd=root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        start_new_session=True,
    )
    file, lines, times = root / given.app_file, vitest.stdout or (), []
    try:
        wait_for_result(lines)
        for _ in range(given.runs):
            time.sleep(PAUSE)
            start = time.perf_counter()
            file.write_bytes(file.read_bytes())
            wait_for_result(lines)
            times.append(time.perf_counter() - start)
    finally:
        os.killpg(vitest.pid, signal.SIGTERM)
        # vitest crashes if its last words find the pipe closed.
        vitest.communicate()
    print(f"{statistics.median(times):.1f} s, the median of", ", ".join(f"{each:.1f}" for each in times))


if __name__ == "__main__":
    main()
