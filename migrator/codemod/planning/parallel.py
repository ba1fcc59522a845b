"""Plans a large batch on several cores. The result is the same as on one."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Part = TypeVar("Part")
Planner = Callable[[Sequence[str]], Part]
# Each process reads the page objects for itself, which pays off only over this many specs.
_SPECS_PER_PROCESS = 40


def plan_in_parts(
    here: Planner[Part], apart: Planner[Part], specs: Sequence[str], jobs: int | None
) -> list[Part]:
    """`here` plans the first share in this process. `apart` plans each other share in a worker."""
    count = min(jobs or os.cpu_count() or 1, len(specs) // _SPECS_PER_PROCESS)
    if count < 2:
        return [here(specs)]
    shares = [specs[len(specs) * part // count : len(specs) * (part + 1) // count] for part in range(count)]
    waiting = [_start(apart, share) for share in shares[1:]]
    return [here(shares[0]), *(result() for result in waiting)]


def _start(plan: Planner[Part], specs: Sequence[str]) -> Callable[[], Part]:
    # Not a pool: its workers would wait for ever on a parent that was killed.
    from multiprocessing import Pipe, Process

    receiver, sender = Pipe(duplex=False)
    worker = Process(target=_work, args=(partial(plan, specs), receiver, sender), daemon=True)
    worker.start()
    sender.close()

    def result() -> Part:
        try:
            planned: Part = receiver.recv()
        except EOFError:
            # Planning again here raises the error that ended the worker, so that it can be reported.
            planned = plan(specs)
        worker.join()
        return planned

    return result


def _work(plan: Callable[[], object], receiver: Connection, sender: Connection) -> None:
    receiver.close()
    with suppress(Exception, KeyboardInterrupt):
        sender.send(plan())
