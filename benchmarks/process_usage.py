"""Samples the processes below this one, and tells a suite's client from the app's servers. Linux only."""

import re
import threading
from collections.abc import Collection
from contextlib import suppress

import psutil

_SAMPLE_SECONDS = 0.25
_WORKER = re.compile(r"lib/(common/process|worker/workerProcessEntry)\.js")
_BROWSER = re.compile(r"chrom(e|ium)|headless.shell|lightpanda|ffmpeg")
_RUNNER = re.compile(r"playwright\S* test\b|cli\.js test\b|-m migrator exec")


class Usage(threading.Thread):
    """A process that lives for less than a sample counts as the client's."""

    def __init__(self, ignored: Collection[psutil.Process]) -> None:
        super().__init__(daemon=True)
        self.peak_worker_bytes = 0
        self._ignored = ignored
        self._servers: dict[psutil.Process, float] = {}
        self._finished = threading.Event()

    @property
    def server_seconds(self) -> float:
        return sum(self._servers.values())

    def finish(self) -> None:
        self._finished.set()
        self.join()

    def run(self) -> None:
        samples = 0
        while not self._finished.wait(_SAMPLE_SECONDS):
            # Reading how much memory processes share is slow.
            self._sample(with_memory=samples % 20 == 0)
            samples += 1

    def _sample(self, *, with_memory: bool) -> None:
        workers = memory = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if process in self._ignored or not (words := process.cmdline()):
                    continue
                command = " ".join(words)
                is_worker = bool(_WORKER.search(command))
                if is_worker or _BROWSER.search(words[0]):
                    workers += is_worker
                    memory += process.memory_full_info().pss if with_memory else 0
                elif not _RUNNER.search(command):
                    self._servers[process] = sum(process.cpu_times()[:2])
        self.peak_worker_bytes = max(self.peak_worker_bytes, memory // max(workers, 1))
