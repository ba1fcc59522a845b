"""Has Playwright list a suite as it would be, in a temporary mirror of the checkout."""

import shutil
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from migrator.playwright.listed_tests import ListedTest
from migrator.playwright.listing import NoListing, list_suite
from migrator.project.checkout import Project
from migrator.project.paths import SCRIPT_SUFFIXES, real


def listed(project: Project, tracked: Collection[str], texts: Mapping[str, str | None]) -> list[ListedTest]:
    """With these texts in place of the files; None deletes one. Raises NoListing."""
    root = project.root
    # Playwright skips symlinks, and Node would follow them back into the checkout.
    copied = {root / path for path in tracked if path.endswith(SCRIPT_SUFFIXES)}
    changed = {root / path for path in texts}
    folders = {root, *root.parents, *(folder for file in copied | changed for folder in file.parents)}
    with tempfile.TemporaryDirectory(prefix="migrate-", ignore_cleanup_errors=True) as temporary:
        base = real(Path(temporary))

        def mirrored(path: Path) -> Path:
            return base / path.relative_to(path.anchor)

        for folder in sorted(folders):
            mirrored(folder).mkdir(exist_ok=True)
            is_needed = folder.is_dir() and any((at / ".git").exists() for at in (folder, *folder.parents))
            for entry in folder.iterdir() if is_needed else filter(Path.exists, [folder / "node_modules"]):
                if entry in changed or entry in folders:
                    continue
                if entry in copied and not entry.is_symlink():
                    shutil.copyfile(entry, mirrored(entry))
                else:
                    mirrored(entry).symlink_to(entry, target_is_directory=entry.is_dir())
        for path, text in texts.items():
            if text is not None:
                mirrored(root / path).write_bytes(text.encode("utf-8", "surrogateescape"))
        mirror = replace(project, root=mirrored(root))
        try:
            return list(list_suite(mirror, None, opt_in=True).tests)
        except NoListing as error:
            raise NoListing(error.reason.replace(str(base), ""), error.file, error.line) from error
