"""The servers on this machine that a project's own configuration names."""

import re
from collections.abc import Iterable
from pathlib import Path

_ORIGIN = re.compile(r"(?:http|ws)(s?://(?:localhost|127\.0\.0\.1|\[::1\])(?::\d{1,5})?)(?![\w.:@$-])")
_VALUE = re.compile(r"""(?m)^\s*(?:export\s+)?\w+\s*=\s*["'`]?(\S+)""")


def loopback_origins(addresses: Iterable[str]) -> list[str]:
    found = filter(None, map(_ORIGIN.match, addresses))
    return list(dict.fromkeys(f"http{each[1]}" for each in found))


def in_env_files(folders: Iterable[Path], mode: str) -> list[str]:
    """Of the files that Vite loads in this mode, and that a Playwright config usually does."""
    names = (".env", ".env.local", f".env.{mode}", f".env.{mode}.local")
    files = (folder / name for folder in folders for name in names)
    texts = (file.read_text(encoding="utf-8-sig", errors="replace") for file in files if file.is_file())
    return loopback_origins(value for text in texts for value in _VALUE.findall(text))
