"""A worker's peak memory over many tests that each load one page of an app. Linux only.

python benchmarks/memory.py CHECKOUT NEW_SPEC [--tests N] -- COMMAND...

NEW_SPEC is a free name in the suite's folder, which the spec has while it runs. COMMAND is as for engines.py.
"""

import argparse
from pathlib import Path

from engines import WAYS, measure, split_command

SPEC = """import { expect, test } from "@playwright/test";
for (let number = 0; number < %d; number++)
  test(`loads ${number}`, async ({ page }) => {
    await page.goto("./");
    await expect(page.getByRole("link").first()).toBeVisible();
  });
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path)
    parser.add_argument("spec", type=Path)
    parser.add_argument("--tests", type=int, default=500)
    given, command = split_command(parser)
    spec = given.checkout / given.spec
    spec.touch(exist_ok=False)
    command.insert(command.index("test") + 1, str(given.spec))
    on_emulator = [*WAYS["exec"][:-1], "--engine=emulator", "--", *command]
    print("| Engine | Tests | Passed | Worker MB |\n| --- | --: | --: | --: |")
    try:
        for engine, words, tests in (
            ("emulator", on_emulator, given.tests // 5),
            ("emulator", on_emulator, given.tests),
            ("Chromium", command, given.tests),
        ):
            spec.write_text(SPEC % tests, encoding="utf-8")
            found = measure("plain", [*words, "--workers=1"], given.checkout, None)
            print(f"| {engine} | {tests} | {found.get('Passed', 0)} | {found['Worker MB']} |", flush=True)
    finally:
        spec.unlink()


if __name__ == "__main__":
    main()
