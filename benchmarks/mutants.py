"""Seeds faults in the main-process code that a checkout's node tests execute, and runs them on both targets.

    python benchmarks/mutants.py CHECKOUT

The checkout must be installed, with the runtime package. It is only read: the work is done in a copy,
where each result is kept as it comes. The same command resumes. Exits with 1 if only the DOM target
kills some mutant. Linux and macOS only.
"""

import argparse
import os
import random
import signal
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from mutation.results import Entry, Results
from mutation.search import Search
from mutation.worker import install_scripts
from mutation.workspace import Workspace, prepare

TARGETS = ("node", "dom")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--spec", action="append", help="a spec or folder in it; default e2e-tests")
    parser.add_argument("--count", type=int, default=40, help="how many mutants; default 40")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", type=int, action="append", metavar="NUMBER", help="run this mutant again")
    parser.add_argument(
        "--survivors-only", action="store_true", help="run the DOM target only on what the node target misses"
    )
    parser.add_argument("--work", type=Path, help="for the copy and the results; default CHECKOUT.mutants")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument(
        "--limit", type=float, default=25, help="seconds for a run, plus five times its clean run; default 25"
    )
    given = parser.parse_args()
    given.checkout = given.checkout.resolve()
    given.work = (given.work or Path(f"{given.checkout}.mutants")).resolve()
    if not (given.checkout / "node_modules").is_dir():
        parser.error(f"{given.checkout} is not an installed checkout")
    if given.work.is_relative_to(given.checkout):
        parser.error("--work must be outside the checkout")
    if min(given.count, given.jobs, given.limit) <= 0:
        parser.error("--count, --jobs and --limit must be positive")
    return given


def draw(workspace: Workspace, results: Results, count: int, seed: int) -> list[int]:
    """Evenly from all that the node tests execute. A larger count keeps the mutants of a smaller one."""
    executed = set().union(*results.coverage.values()) - results.reached_on_import
    numbers = list(range(len(workspace.sites)))
    random.Random(seed).shuffle(numbers)
    return sorted([number for number in numbers if number in executed][:count])


def report(workspace: Workspace, results: Results, mutants: Sequence[int]) -> Iterator[str]:
    yield "| Mutant | Place | Change | Node tests that execute it | Node | DOM |"
    yield "| --: | --- | --- | --: | --- | --- |"
    for mutant in mutants:
        site = workspace.sites[mutant]
        change = f"{site.change} `` {site.excerpt} ``".replace("|", "\\|")
        tests = sum(mutant in reached for reached in results.coverage.values())
        verdicts = (results.fate(target, mutant) for target in TARGETS)
        yield f"| {mutant} | {site.file}:{site.line} | {change} | {tests} | {' | '.join(verdicts)} |"
    yield ""
    for name in workspace.left_out:
        yield f"Left out, since the DOM target cannot take it: {name}"
    for name, entry in results.unusable.items():
        yield f"Left out, since it fails on the {entry.target} target with no mutant: {name}: {_cause(entry)}"
    node, dom = (results.killed(target, mutants) for target in TARGETS)
    yield f"{len(mutants)} mutants, {len(workspace.tests) - len(results.unusable)} tests on each target."
    yield f"Killed by the node target: {len(node)}"
    yield f"Killed by the DOM target: {len(dom)}"
    yield f"Killed only by the node target: {len(set(node) - set(dom))}"
    yield f"Killed only by the DOM target: {len(set(dom) - set(node))}"
    for mutant in sorted(set(dom) - set(node)):
        kill = results.kills["dom", mutant]
        yield f"  {mutant}, by {kill.test}: {_cause(kill)}"


def _cause(entry: Entry) -> str:
    return " ".join(entry.error.split())[:200]


def main() -> int:
    given = arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    mutants: list[int] = []
    try:
        workspace = prepare(given.checkout, given.work, given.spec or ["e2e-tests"])
        if not all(0 <= number < len(workspace.sites) for number in given.only or ()):
            sys.exit(f"The mutants are numbered from 0 to {len(workspace.sites) - 1}.")
        install_scripts(given.work / "app")
        results = Results(given.work / "results.jsonl")
        search = Search(given.work, workspace.tests, results, given.jobs, given.limit)
        search.measure_coverage()
        for target in TARGETS if given.only else ():
            results.add(Entry("forgotten", target, mutants=given.only))
        mutants = given.only or draw(workspace, results, given.count, given.seed)
        search.hunt(mutants, survivors_only=given.survivors_only)
    except KeyboardInterrupt:
        if mutants:
            print(*report(workspace, results, mutants), sep="\n")
        print("Interrupted, so this is not the whole result. The same command resumes.")
        return 130
    print(*report(workspace, results, mutants), sep="\n")
    if not mutants or len(results.unusable) == len(workspace.tests):
        sys.exit("No test passes on both targets and executes a mutant, so nothing was measured.")
    return int(not set(results.killed("dom", mutants)) <= set(results.killed("node", mutants)))


if __name__ == "__main__":
    sys.exit(main())
