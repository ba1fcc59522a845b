"""Plans a large batch on several cores. The result is the same as on one."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from migrator.model import Plan

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Planner = Callable[[Sequence[str]], Plan]
# Each process reads the page objects for itself, which pays off only over this many specs.
_SPECS_PER_PROCESS = 40


def plan_in_parts(plan: Planner, specs: Sequence[str], jobs: int | None) -> Plan:
    count = min(jobs or os.cpu_count() or 1, len(specs) // _SPECS_PER_PROCESS)
    if count < 2:
        return plan(specs)
    shares = [specs[len(specs) * part // count : len(specs) * (part + 1) // count] for part in range(count)]
    waiting = [_start(plan, share) for share in shares[1:]]
    return _joined([plan(shares[0]), *(result() for result in waiting)])


def _start(plan: Planner, specs: Sequence[str]) -> Callable[[], Plan]:
    # Not a pool: its workers would wait for ever on a parent that was killed.
    from multiprocessing import Pipe, Process

    receiver, sender = Pipe(duplex=False)
    worker = Process(target=_work, args=(partial(plan, specs), receiver, sender), daemon=True)
    worker.start()
    sender.close()

    def result() -> Plan:
        try:
            planned: Plan = receiver.recv()
        except EOFError:
            # Planning here raises whatever ended the worker, where it can be reported.
            planned = plan(specs)
        worker.join()
        return planned

    return result


def _work(plan: Callable[[], Plan], receiver: Connection, sender: Connection) -> None:
    receiver.close()
    with suppress(Exception, KeyboardInterrupt):
        sender.send(plan())


def _joined(plans: Sequence[Plan]) -> Plan:
    files = [file for plan in plans for file in plan.files]
    support = {file.path: file for file in files if not file.spec}
    return Plan(
        tuple(test for plan in plans for test in plan.tests),
        (*(file for file in files if file.spec), *support.values()),
        tuple(dict.fromkeys(error for plan in plans for error in plan.errors)),
        tuple(dict.fromkeys(notice for plan in plans for notice in plan.notices)),
    )
