"""What a command and all that it starts use: time, CPU and memory. Linux only."""

import ctypes
import os
import re
import resource
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

_SET_CHILD_SUBREAPER = 36
_SAMPLE_SECONDS = 0.25
# Reading a process's memory map is slow enough to disturb the run.
_SAMPLES_PER_MEMORY_SAMPLE = 4
WORKER = re.compile(
    r"playwright/lib/.*/(process|workerProcessEntry)\.js|workers/forks\.js|tinypool/|\(vitest \d"
)
_CLIENT = re.compile(
    r"node_modules/(@playwright/test|playwright[\w-]*|vitest|tinypool|@esbuild)/|\(vitest|headless.shell|chromium"
)


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu: float
    # Without the app's own servers.
    client_cpu: float
    # Megabytes, with a shared page divided among its processes.
    memory: float
    # Of the largest worker, with its browser if it has one.
    worker_memory: float


def _cpu_of_children() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


class _Sampler:
    def __init__(self) -> None:
        self.servers: dict[int, float] = {}
        self.memory = self.worker_memory = 0.0

    def sample(self, *, with_memory: bool) -> None:
        sizes, workers = {}, []
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                command = " ".join(process.cmdline())
                if _CLIENT.search(command):
                    self.servers.pop(process.pid, None)
                elif command:
                    self.servers[process.pid] = sum(process.cpu_times()[:2])
                if with_memory:
                    sizes[process.pid] = process.memory_full_info().pss / 1e6
                    if WORKER.search(command):
                        workers.append([process, *process.children(recursive=True)])
        self.memory = max(self.memory, sum(sizes.values()))
        for tree in workers:
            self.worker_memory = max(self.worker_memory, sum(sizes.get(each.pid, 0) for each in tree))


def _reap_leftovers() -> None:
    leftovers = psutil.Process().children(recursive=True)
    for process in leftovers:
        with suppress(psutil.Error):
            process.kill()
    with suppress(ChildProcessError):
        while os.wait():
            pass


def usage_of(command: Sequence[str | Path], folder: Path, env: Mapping[str, str], log: Path) -> Usage:
    # A browser's processes outlive their parent. As their new one, we are told their CPU time.
    ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1)
    sampler, before, start = _Sampler(), _cpu_of_children(), time.perf_counter()
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        samples = 0
        while process.returncode is None:
            try:
                process.wait(_SAMPLE_SECONDS)
            except subprocess.TimeoutExpired:
                sampler.sample(with_memory=samples % _SAMPLES_PER_MEMORY_SAMPLE == 0)
                samples += 1
        seconds = time.perf_counter() - start
    finally:
        _reap_leftovers()
    cpu = _cpu_of_children() - before
    return Usage(seconds, cpu, cpu - sum(sampler.servers.values()), sampler.memory, sampler.worker_memory)
