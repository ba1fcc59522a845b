"""Where Playwright keeps the baseline that a rule's snapshot is compared with."""

from migrator.codemod.mapping.api import Site, Snapshot
from migrator.codemod.reader.playwright_config import anonymous_name, split_name


def text_snapshot(site: Site, name: object, comparison: str = "text") -> Snapshot:
    """The baseline of Playwright's `toMatchSnapshot(name)`."""
    config, spec = site.context.playwright, site.test.spec.path
    if isinstance(name, str) and name:
        return Snapshot(config.snapshot_path(spec, *split_name(name), site.test.titles), comparison)
    stem = anonymous_name(site.test.titles, site.counters.get("text", 0) + 1)
    return Snapshot(config.snapshot_path(spec, stem, ".txt", site.test.titles), comparison, "text")
