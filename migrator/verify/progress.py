"""Progress on stderr: a bar in a terminal, and a line for each finished file in a log."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[str], None]]:
    """Yields a function that takes a finished file. A file reported twice counts once."""
    done: set[str] = set()
    with (_bar if sys.stderr.isatty() else _lines)(label, total) as show:

        def finished(file: str) -> None:
            if file not in done:
                done.add(file)
                show(len(done), file)

        yield finished


@contextmanager
def _lines(label: str, total: int) -> Iterator[Callable[[int, str], None]]:
    start = time.monotonic()

    def show(done: int, file: str) -> None:
        minutes, seconds = divmod(round((time.monotonic() - start) / done * (total - done)), 60)
        left = f"{minutes} min {seconds} s" if minutes else f"{seconds} s"
        # As a literal if need be: a line break in a name would start a command of the CI runner.
        name = file if file.isprintable() else repr(file)
        print(f"{label} {done}/{total}: {name}, about {left} left", file=sys.stderr, flush=True)

    if total:
        print(f"{label} 0/{total}", file=sys.stderr, flush=True)
    yield show


@contextmanager
def _bar(label: str, total: int) -> Iterator[Callable[[int, str], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (label, BarColumn(), MofNCompleteColumn(), "files", TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=2) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done, _file: bar.update(task, completed=done)
