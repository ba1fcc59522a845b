"""How long planning takes: beside two general codemod tools, and as the input grows.

python benchmarks/speed.py peers CHECKOUT --peers FOLDER_WITH_jscodeshift_AND_ast-grep
python benchmarks/speed.py growth
"""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

HERE = Path(__file__).parent
MIGRATE = [sys.executable, "-m", "migrator", "--dry-run", "--no-format"]
IMPORTS = 'import { expect } from "@playwright/test";\nimport { test } from "./helpers/test_helper";\n'
Command = Sequence[str | Path]


def seconds(command: Command, folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def peak_megabytes(command: Command, folder: Path) -> float:
    """Of the whole process tree, sampled in a run of its own. Shared pages count in each process."""
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(True))))
        time.sleep(0.005)
    return peak / 1e6


def measure(commands: dict[str, tuple[Command, Path]], runs: int) -> dict[str, tuple[float, float]]:
    """Median seconds and peak memory. Commands take turns, so that a busy moment hits them alike."""
    memory = {name: peak_megabytes(*command) for name, command in commands.items()}
    rounds = [{name: seconds(*command) for name, command in commands.items()} for _ in range(runs)]
    return {name: (statistics.median(each[name] for each in rounds), memory[name]) for name in commands}


def beside_peers(checkout: Path, peers: Path, runs: int) -> None:
    specs = sorted(path.relative_to(checkout) for path in checkout.glob("e2e-tests/*.spec.ts"))
    one = sorted(specs, key=lambda spec: (checkout / spec).stat().st_size)[len(specs) // 2]
    jscodeshift, ast_grep = (shutil.which(name, path=peers) or name for name in ("jscodeshift", "ast-grep"))
    rewrite = ["--pattern", "po.sendPrompt($$$A)", "--rewrite", "harness.streamChat($$$A)", "--lang", "ts"]
    transform = ["--dry", "--print", "--parser", "ts", "--transform", HERE.resolve() / "rename_call.cjs"]
    commands: dict[str, Command] = {
        f"migrate, {len(specs)} specs": [*MIGRATE, "e2e-tests"],
        "migrate, the spec of median size": [*MIGRATE, one],
        "jscodeshift": [jscodeshift, *transform, *specs],
        "ast-grep": [ast_grep, "run", *rewrite, *specs],
    }
    results = measure({name: (command, checkout) for name, command in commands.items()}, runs)
    print("| Command | Seconds | Of jscodeshift's | Peak MB |\n| --- | --: | --: | --: |")
    for name, (taken, memory) in results.items():
        print(f"| {name} | {taken:.2f} | {taken / results['jscodeshift'][0]:.2f} | {memory:.0f} |")


def _tests(count: int, first: str = "") -> str:
    body = 'await po.setUp();\n{first}await po.sendPrompt("[dump] {n}");\nexpect({n}).toBe({n});\n'
    return "".join(
        f'test("t{n}", async ({{ po }}) => {{\n{body.format(first=first, n=n)}}});\n' for n in range(count)
    )


def _helpers(depth: int) -> dict[str, str]:
    link = "export async function f{n}(po) {{\nawait {inner};\n}}\n"
    chain = "".join(link.format(n=n, inner=f"f{n + 1}(po)") for n in range(depth))
    return {
        "chain.ts": chain + link.format(n=depth, inner='po.sendPrompt("hi")'),
        "a.spec.ts": IMPORTS + 'import { f0 } from "./chain";\n' + _tests(10, "await f0(po);\n"),
    }


def _hooks(count: int) -> dict[str, str]:
    hook = 'test.beforeEach(async ({{ po }}) => {{\nawait po.sendPrompt("hook {n}");\n}});\n'
    set_up = "test.beforeEach(async ({ po }) => {\nawait po.setUp();\n});\n"
    hooks = "".join(hook.format(n=n) for n in range(count))
    return {"a.spec.ts": IMPORTS + set_up + hooks + _tests(100).replace("await po.setUp();\n", "")}


def _large_spec(kilobytes: int) -> dict[str, str]:
    """Tests for each target in turn, so that a file is also cut out of the spec."""
    on_page = (
        'test("p{n}", async ({{ po }}) => {{\nawait expect(po.page.getByText("{n}")).toBeVisible();\n}});\n'
    )
    parts, size = [IMPORTS], len(IMPORTS)
    while size < kilobytes * 1000:
        n = len(parts)
        parts.append(_tests(1).replace('"t0"', f'"t{n}"') + on_page.format(n=n) + f"// {'words ' * 12}\n")
        size += len(parts[-1])
    return {"a.spec.ts": "".join(parts), "../src/testing/hybrid_chat_harness.tsx": "export {};\n"}


SHAPES: dict[str, tuple[int, Callable[[int], dict[str, str]]]] = {
    "specs": (150, lambda size: {f"s{n}.spec.ts": IMPORTS + _tests(3) for n in range(size)}),
    "tests in one spec": (200, lambda size: {"a.spec.ts": IMPORTS + _tests(size)}),
    "KB in one spec": (94, _large_spec),
    "hooks before each of 100 tests": (10, _hooks),
    "levels of helpers": (50, _helpers),
}


def growth(runs: int) -> None:
    print("| Input | Seconds | Times | Peak MB | Times |\n| --- | --: | --: | --: | --: |")
    for name, (size, make) in SHAPES.items():
        with tempfile.TemporaryDirectory() as scratch:
            commands: dict[str, tuple[Command, Path]] = {}
            for count in (size, size * 10):
                root = Path(
                    shutil.copytree(HERE.parent / "corpus/project", os.path.join(scratch, str(count)))
                )
                for file, content in make(count).items():
                    (root / "e2e-tests" / file).write_text(content, encoding="utf-8")
                commands[str(count)] = ([*MIGRATE, "--strict", "e2e-tests"], root)
            (small, little), (large, much) = measure(commands, runs).values()
        times = f"{small:.2f} → {large:.2f} | {large / small:.1f}"
        print(
            f"| {size} → {size * 10:,} {name} | {times} | {little:.0f} → {much:.0f} | {much / little:.1f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["peers", "growth"])
    parser.add_argument("checkout", type=Path, nargs="?", default=Path())
    parser.add_argument("--peers", type=Path, help="the folder that holds the two commands; default: PATH")
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    # As pip does on installing; an editable install may have no bytecode yet.
    compileall.compile_dir(HERE.parent / "migrator", quiet=1)
    if given.what == "peers":
        beside_peers(given.checkout, given.peers and given.peers.resolve(), given.runs)
    else:
        growth(given.runs)


if __name__ == "__main__":
    main()
