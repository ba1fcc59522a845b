"""Runs the glue's own vitest suite."""

import subprocess
from pathlib import Path

HERE = Path(__file__).parents[2] / "runtime" / "tests" / "dyad"
VITEST = HERE.parents[2] / "node_modules" / "vitest3" / "vitest.mjs"


def test_the_glue_works_without_dyad(tmp_path):
    (tmp_path / "vite.renderer.config.mts").write_text("export default {};\n")
    command = ["node", VITEST, "run", "--root", HERE, "--no-cache", "--testTimeout", "60000"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
