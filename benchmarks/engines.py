"""The migrated files of a checkout in Chromium's headless shell, and on the emulator.

python benchmarks/engines.py CHECKOUT [FILE_FILTER...]

The checkout has had `migrate init --install` and `migrate FOLDER --verify`. Both engines run the same files
with the same workers, and with no retries, traces, video or screenshots. Each run builds or starts the app
itself. A cold run has no cache of Vite, Playwright or the runtime; a warm run has what the last one left.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from itertools import product
from pathlib import Path

from usage import Usage, usage_of

from migrator.codemod.profiles import profile_for
from migrator.codemod.profiles.vite.app import ViteApp
from migrator.project.checkout import Project

ENGINES = ("browser", "emulator")
MODES = ("development", "production")
CACHES = ("cold", "warm")

BROWSER_CONFIG = """\
import config from "./playwright.migrated.config";

const job = JSON.parse(process.env.BENCHMARK_JOB);
const plain = { trace: "off", video: "off", screenshot: "off", headless: true, channel: undefined };
const needed = new Set(config.projects.flatMap((each) => [each.dependencies ?? [], each.teardown].flat()));
const main = config.projects.find(({ name }) => (job.project ? name === job.project : !needed.has(name)));
const projects = config.projects
  .filter((each) => each === main || needed.has(each.name))
  .map((each) => ({ ...each, retries: 0, use: { ...each.use, ...plain } }));

function vite() {
  const own = [config.webServer ?? []].flat()[0];
  const url = new URL(main.use?.baseURL ?? config.use?.baseURL ?? own?.url ?? `http://localhost:${own?.port}`);
  const address = `--host ${url.hostname} --port ${url.port} --strictPort`;
  const command =
    job.mode === "production"
      ? `vite build --outDir "$BUILT" --emptyOutDir && vite preview --outDir "$BUILT" ${address}`
      : `vite ${address}`;
  const env = { ...own?.env, BUILT: job.built };
  return { command, url: url.href, cwd: job.appFolder, env, timeout: 600_000 };
}

export default { ...config, projects, webServer: job.mode ? vite() : config.webServer };
"""

VITEST_CONFIG = """\
import config from {config};

const {{ mode }} = JSON.parse(process.env.BENCHMARK_JOB);
if (mode) config.test.provide.migrateSettings.mode = mode;
export default config;
"""


@dataclass(frozen=True)
class Bench:
    profile: ViteApp
    scratch: Path
    # Node and Playwright keep their caches in the temporary folder.
    temporary: Path
    workers: int
    filters: list[str]

    @property
    def root(self) -> Path:
        return self.profile.project.root

    @property
    def app_folder(self) -> Path:
        return self.root / self.profile.app_folder

    @contextmanager
    def _written(self, name: str, text: str) -> Iterator[Path]:
        """Beside the checkout's own configs, since paths are taken from there."""
        file = self.root / f".benchmark-{os.getpid()}.{name}"
        file.write_text(text, encoding="utf-8")
        try:
            yield file
        finally:
            file.unlink()

    def drop_caches(self) -> None:
        for folder in (self.root, self.app_folder):
            shutil.rmtree(folder / "node_modules/.vite", ignore_errors=True)
        shutil.rmtree(self.temporary, ignore_errors=True)

    def run(self, engine: str, mode: str) -> tuple[Usage, int]:
        """What a run used, and how many tests passed. A run with a failure ends the benchmark."""
        report, log, pages = (
            self.scratch / "report.json",
            self.scratch / "log",
            self.profile.project.config.pages,
        )
        report.unlink(missing_ok=True)
        self.temporary.mkdir(exist_ok=True)
        job = {
            "mode": mode,
            "project": next(iter(pages.playwright_project), ""),
            "appFolder": str(self.app_folder),
            "built": str(self.scratch / "built"),
        }
        programs = [folder / "node_modules/.bin" for folder in (self.app_folder, self.root)]
        env = os.environ | {
            "BENCHMARK_JOB": json.dumps(job),
            "PLAYWRIGHT_JSON_OUTPUT_FILE": str(report),
            "TMPDIR": str(self.temporary),
            "PATH": os.pathsep.join([*map(str, programs), os.environ["PATH"]]),
        }
        if engine == "browser":
            config = self._written("config.ts", BROWSER_CONFIG)
            command = [
                *(self.profile.project.config.playwright_command or ("playwright", "test")),
                *(f"--workers={self.workers}", f"--output={self.scratch / 'results'}"),
            ]
        else:
            text = VITEST_CONFIG.format(config=json.dumps(f"./{self.profile.vitest_config}"))
            config = self._written("config.mts", text)
            command = ["vitest", "run", f"--maxWorkers={self.workers}", f"--outputFile={report}"]
        with config as file:
            used = usage_of(
                [*command, "--reporter=json", "--config", file, *self.filters], self.root, env, log
            )
        found = json.loads(report.read_bytes()) if report.exists() else {}
        stats = found.get("stats", {})
        passed = found.get("numPassedTests") or stats.get("expected", 0)
        if not passed or found.get("numFailedTests") or stats.get("unexpected"):
            kept = shutil.copy(report if found else log, tempfile.mkdtemp(prefix="benchmark-"))
            sys.exit(f"Not every test passed on the {engine}, so its time says nothing. See {kept}")
        return used, passed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("filters", nargs="*", help="parts of the names of the files to run; default: all")
    parser.add_argument("--workers", type=int, help="default: 2, or 1 where tests share the app's server")
    parser.add_argument("--runs", type=int, default=1, help="each figure is the median of so many")
    parser.add_argument("--engine", choices=ENGINES, help="default: both")
    parser.add_argument("--mode", choices=MODES, help="default: both, for an app that Vite serves")
    parser.add_argument("--cache", choices=CACHES, help="default: both")
    given = parser.parse_intermixed_args()
    profile = profile_for(Project.open(given.checkout.resolve()))
    if not isinstance(profile, ViteApp):
        parser.error("the checkout's profile must be spa or web; run `migrate init --install` there")
    modes = [""] if profile.starts_users_server else [given.mode] if given.mode else MODES
    caches = [given.cache] if given.cache else CACHES
    # There the emulator keeps to the config's `workers`, while Playwright's flag would override it.
    workers = given.workers or (1 if profile.starts_users_server else 2)

    print("| Engine | App | Cache | Passed | Seconds | CPU | Client CPU | Peak MB | Of a worker |")
    print("| --- | --- | --- | --: | --: | --: | --: | --: | --: |", flush=True)
    with tempfile.TemporaryDirectory(prefix="benchmark-") as scratch:
        temporary = Path(scratch, "tmp") if "cold" in caches else Path(tempfile.gettempdir())
        bench = Bench(profile, Path(scratch), temporary, workers, given.filters)
        for mode, engine in product(modes, [given.engine] if given.engine else ENGINES):
            runs: dict[str, list[Usage]] = {cache: [] for cache in caches}
            for _, cache in product(range(given.runs), caches):
                if cache == "cold":
                    bench.drop_caches()
                used, passed = bench.run(engine, mode)
                runs[cache].append(used)
            for cache, each in runs.items():
                median = Usage(*map(statistics.median, zip(*map(astuple, each), strict=True)))
                # Vite is no server of the app's own, and each engine needs it.
                client = "" if mode else f"{median.client_cpu:.1f}"
                print(
                    f"| {engine} | {mode or 'its own server'} | {cache} | {passed} | {median.seconds:.1f} "
                    f"| {median.cpu:.1f} | {client} | {median.memory:.0f} | {median.worker_memory:.0f} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
