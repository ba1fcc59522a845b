"""Unpacks the frozen projects, and drives `migrate` and vitest in them as a user would."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FROZEN = Path(__file__).parent / "frozen"
MIGRATE = [sys.executable, "-m", "migrator"]
RULES = "--allow-rule-modules"
ARCHIVES = {"0.1.0": "generated.tar.gz", "0.2.0": "0.2.0.tar.gz"}
FORMATS = ["text", "json", "markdown", "github", "sarif", "html"]


def frozen_json(path):
    return json.loads((FROZEN / path).read_text())


def environment(**extra):
    kept = {key: value for key, value in os.environ.items() if not key.startswith(("GIT_", "GITHUB_"))}
    return {
        **kept,
        "PYTHONPATH": str(ROOT),
        "NO_COLOR": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        **extra,
    }


def run(command, cwd, code=0, text=True, **extra):
    # A shell's background job hands down a Ctrl-C that is ignored.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL) if os.name == "posix" else None
    done = subprocess.run(
        command,
        cwd=cwd,
        env=environment(**extra),
        capture_output=True,
        text=text,
        timeout=300,
        preexec_fn=heed,
    )
    said = f"{command} ended with {done.returncode}\n{done.stdout[-6000:]}\n{done.stderr[-6000:]}"
    assert done.returncode == code, said
    assert "Traceback (most recent call last)" not in str(done.stderr), said
    return done


@dataclass(frozen=True)
class Checkout:
    """A frozen project in a scratch git repository."""

    name: str
    root: Path

    @classmethod
    def thaw(cls, name, folder, version="0.1.0"):
        root = folder / name
        checkout = cls(name, root)
        root.mkdir()
        checkout.git("init", "--quiet")
        if (first := FROZEN / name / "before.tar.gz").exists():
            with tarfile.open(first) as archive:
                archive.extractall(root, filter="data")
            checkout.commit()
            checkout.git("rm", "--quiet", "-r", ".")
        if version == "0.1.0":
            shutil.copytree(FROZEN / name / "project", root, dirs_exist_ok=True)
        with tarfile.open(FROZEN / name / ARCHIVES[version]) as archive:
            archive.extractall(root, filter="data")
        (root / "node_modules").symlink_to(ROOT / "node_modules", target_is_directory=True)
        if name == "shop":
            # The changelog's upgrade step.
            checkout.replace("migrate_rules.py", ', needs=["checkOut"]', "")
        checkout.commit()
        return checkout

    def copy(self, folder):
        return Checkout(self.name, Path(shutil.copytree(self.root, folder / self.name, symlinks=True)))

    def git(self, *args):
        return run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *args], self.root).stdout

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Save")

    def changes(self):
        return self.git("status", "--porcelain").splitlines()

    def read(self, path):
        return (self.root / path).read_text()

    def write(self, path, text):
        (self.root / path).write_text(text)

    def replace(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new))

    def migrate(self, *args, code=0, **extra):
        return run([*MIGRATE, *args], self.root, code, **extra)

    def json(self, *args, code=0, **extra):
        return json.loads(self.migrate(*args, "--format", "json", code=code, **extra).stdout)

    def upgrade(self, *args, code=0):
        return self.migrate("init", "--install", *args, code=code).stdout

    def vitest(self):
        """Runs the migrated tests with snapshot writing off. Gives each file's tests and their states."""
        result = self.root.parent / f"{self.name}-vitest.json"
        command = ["node", "node_modules/vitest/vitest.mjs", "run", "--no-cache"]
        reporters = ["--reporter=default", "--reporter=json", f"--outputFile.json={result}"]
        run([*command, *reporters], self.root, CI="1")
        return {
            Path(file["name"]).name: {test["title"]: test["status"] for test in file["assertionResults"]}
            for file in json.loads(result.read_text())["testResults"]
        }


def assert_holds(new, old, path="$"):
    """`new` is `old`, but for added fields."""
    if isinstance(old, dict):
        for key, item in old.items():
            assert key in new, f"{path}.{key} is gone"
            assert_holds(new[key], item, f"{path}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), f"{path} had {len(old)} items, and has {len(new)}"
        for index, item in enumerate(old):
            assert_holds(new[index], item, f"{path}[{index}]")
    else:
        assert new == old, f"{path} was {old!r}, and is {new!r}"
