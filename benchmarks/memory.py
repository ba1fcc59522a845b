"""Whether a worker's memory grows: one worker runs copies of a checkout's migrated files.

python benchmarks/memory.py CHECKOUT --copies 8
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from usage import WORKER

from migrator.codemod.profiles import profile_for
from migrator.codemod.profiles.vite.app import ViteApp
from migrator.project.checkout import Project

PARTS = 5


def worker_sizes(command: list[str | Path], folder: Path) -> list[float]:
    """Megabytes, once a second."""
    vitest = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    sizes: list[float] = []
    while vitest.poll() is None:
        with suppress(psutil.Error):
            workers = (each for each in vitest.children(True) if WORKER.search(" ".join(each.cmdline())))
            sizes += (each.memory_full_info().pss / 1e6 for each in workers)
        time.sleep(1)
    if vitest.returncode:
        sys.exit("The tests did not pass, so their memory says nothing.")
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--copies", type=int, default=8, help="how often each file runs")
    given = parser.parse_args()
    root = given.checkout.resolve()
    profile = profile_for(Project.open(root))
    if not isinstance(profile, ViteApp):
        parser.error("the checkout's profile must be spa or web; run `migrate init --install` there")
    with ExitStack() as cleanup:
        for file in list((root / profile.output_dir).glob("*.migrated.*")):
            for number in range(1, given.copies):
                copy = file.with_name(f"benchmark-{number}-{file.name}")
                cleanup.callback(Path(shutil.copy(file, copy)).unlink)
        report = Path(cleanup.enter_context(tempfile.TemporaryDirectory()), "report.json")
        options = ["--maxWorkers=1", "--reporter=json", f"--outputFile={report}"]
        vitest = root / "node_modules/.bin/vitest"
        sizes = worker_sizes([vitest, "run", "--config", profile.vitest_config, *options], root)
        passed = json.loads(report.read_bytes())["numPassedTests"]
    parts = (sizes[len(sizes) * part // PARTS : len(sizes) * (part + 1) // PARTS] for part in range(PARTS))
    peaks = ", ".join(f"{max(part, default=0):.0f}" for part in parts)
    print(f"{passed} tests passed. Peak MB in each fifth of the run: {peaks}")


if __name__ == "__main__":
    main()
