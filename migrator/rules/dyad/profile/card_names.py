"""Makes a tool card's name comparable with the aria snapshot of that card."""

import json
import re

_BUTTON = re.compile(r'button (?:(".*")|/(.*)/)(?: \[\w+\])*')


def comparable_card(baseline: str, snapshot: str) -> tuple[str, str]:
    """The button's name, which a baseline may give as a pattern. Its icons are not compared."""
    import yaml

    try:
        (entry,) = yaml.load(baseline, yaml.BaseLoader)
        found = _BUTTON.fullmatch(next(iter(entry)) if isinstance(entry, dict) else entry)
        if found and found[1]:
            return json.loads(found[1]), snapshot
        return (snapshot if found and re.search(found[2], snapshot) else baseline), snapshot
    except (yaml.YAMLError, re.error, TypeError, ValueError, StopIteration):
        return baseline, snapshot
