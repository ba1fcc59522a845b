"""A small project, written from a dictionary and migrated."""

from pathlib import Path

from click.testing import CliRunner

from migrator.cli import main

NODE_MODULES = Path(__file__).parents[2] / "node_modules"


def migrated(root, files, *specs):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    (root / "node_modules").symlink_to(NODE_MODULES, target_is_directory=True)
    for words in (["init"], [str(root / spec) for spec in specs]):
        result = CliRunner().invoke(main, [*words, "--root", str(root)])
        assert result.exit_code == 0, result.output
    return root
