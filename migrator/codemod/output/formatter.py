"""Runs the project's own formatter, once for a batch, without touching the checkout."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from migrator.project.files import read_exactly
from migrator.project.packages import dependencies, manifest
from migrator.project.paths import upwards

TIME_LIMIT = 300
COMMAND_LENGTH = 30_000 if sys.platform == "win32" else 500_000


@dataclass(frozen=True)
class Tool:
    name: str
    package: str
    # Globs of the files that show that a project uses the formatter.
    configs: tuple[str, ...]
    arguments: tuple[str, ...] = ()


_TOOLS = (
    Tool("oxfmt", "oxfmt", (".oxfmtrc.json*", "oxfmt.config.*"), ("--no-error-on-unmatched-pattern",)),
    Tool("prettier", "prettier", (".prettierrc*", "prettier.config.*")),
    Tool(
        "biome",
        "@biomejs/biome",
        ("biome.json*", ".biome.json*"),
        ("format", "--write", "--no-errors-on-unmatched", "--vcs-enabled=false"),
    ),
)
# Besides its own files, a formatter reads these, and JSON files that its configuration extends.
_SETTINGS = (".editorconfig", ".prettierignore", "*.json", "*.jsonc")

# Prettier can be told a text's path, so plugins and configuration in code work as they do for the team.
_PRETTIER = """
const prettier = require(process.argv[1]);
(async () => {
  const files = await require("stream/consumers").json(process.stdin);
  for (const [filepath, text] of Object.entries(files)) {
    const { ignored } = await prettier.getFileInfo(filepath, { ignorePath: ".prettierignore" });
    if (ignored) continue;
    const options = await prettier.resolveConfig(filepath, { editorconfig: true });
    files[filepath] = await prettier.format(text, { ...options, filepath });
  }
  process.stdout.write("\\n" + JSON.stringify(files));
})().catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
"""


class FormatterError(Exception):
    """The formatter is installed, but failed."""


def format_files(root: Path, texts: Mapping[str, str]) -> dict[str, str]:
    """The texts, by root-relative path, as the formatter would leave them; as given if there is none."""
    found = _installed(root) if texts else None
    if not found:
        return dict(texts)
    tool, package = found
    try:
        if tool.name == "prettier":
            output = _node(["-e", _PRETTIER, str(package)], root, json.dumps(dict(texts)))
            return dict(json.loads(output.rpartition("\n")[2]))
        return _format_in_mirror(root, tool, package, texts)
    except (OSError, ValueError, KeyError, subprocess.TimeoutExpired) as error:
        raise FormatterError(f"{tool.name} failed: {error}") from error


def _installed(root: Path) -> tuple[Tool, Path] | None:
    """The formatter that the project configures, or else a formatter among its dependencies."""
    folders = upwards(root)
    configured = [tool for folder in folders for tool in _TOOLS if _configures(folder, tool)]
    # Biome is often there as a linter or a library, so it needs a configuration.
    declared = [tool for folder in folders for tool in _TOOLS[:2] if tool.package in dependencies(folder)]
    for tool in configured or declared:
        for package in (folder / "node_modules" / tool.package for folder in folders):
            if (package / "package.json").is_file():
                return tool, package
    return None


def _configures(folder: Path, tool: Tool) -> bool:
    return any(any(folder.glob(name)) for name in tool.configs) or tool.name in manifest(folder)


def _format_in_mirror(root: Path, tool: Tool, package: Path, texts: Mapping[str, str]) -> dict[str, str]:
    """Format in a temporary tree with the same layout and settings, so that overrides by path apply."""
    above = upwards(root)
    configured = [folder for folder in above if _configures(folder, tool)]
    top = above[-1] if (above[-1] / ".git").exists() else (configured or [root])[-1]
    folders = {folder for path in texts for folder in (root / path).parents if folder.is_relative_to(top)}
    scripts = manifest(package)["bin"]
    script = package / str(scripts[tool.name] if isinstance(scripts, dict) else scripts)
    with tempfile.TemporaryDirectory(prefix="migrate-format-") as temporary:
        for folder in folders:
            _mirror_settings(folder, Path(temporary, folder.relative_to(top)), tool)
        mirror = Path(temporary, root.relative_to(top))
        for path, text in texts.items():
            (mirror / path).write_bytes(text.encode("utf-8", "surrogateescape"))
        # Windows limits a command line's length, so the files may need several runs.
        names = [f"./{path}" for path in texts]
        size = max(1, COMMAND_LENGTH // (max(map(len, names)) + 3))
        for start in range(0, len(names), size):
            _node([str(script), *tool.arguments, *names[start : start + size]], mirror)
        return {path: read_exactly(mirror / path) for path in texts}


def _mirror_settings(folder: Path, mirror: Path, tool: Tool) -> None:
    mirror.mkdir(parents=True, exist_ok=True)
    for file in {file for name in (*tool.configs, *_SETTINGS) for file in folder.glob(name)}:
        if file.is_file() and "lock" not in file.name:
            shutil.copyfile(file, mirror / file.name)
    if (folder / "node_modules").is_dir():
        # For settings that extend a package. Windows may refuse the link.
        with suppress(OSError):
            (mirror / "node_modules").symlink_to(folder / "node_modules", target_is_directory=True)


def _node(arguments: list[str], folder: Path, stdin: str = "") -> str:
    node = shutil.which("node")
    if node is None:
        raise OSError("node is not on PATH")
    result = subprocess.run(
        [node, *arguments],
        cwd=folder,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=TIME_LIMIT,
    )
    if result.returncode:
        lines = [line.strip() for line in (result.stderr or result.stdout).splitlines() if line.strip()]
        raise OSError(" ".join(lines[:3])[:300] or f"exit code {result.returncode}")
    return result.stdout
