"""migrate.toml."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from migrator.errors import InputError

CONFIG_NAME = "migrate.toml"


@dataclass(frozen=True)
class Config:
    version: int = 1
    # "chat-flow", "spa" or "harness"; empty to detect it from the checkout.
    profile: str = ""
    output_dir: str = ""
    support_dir: str = ""
    # Gitignore-style patterns, added to those that are always protected.
    protected: tuple[str, ...] = ()
    # The project's own glue module for each target ("node", "dom"), in place of the generated one.
    glue: Mapping[str, str] = field(default_factory=dict)


def parse_config(text: str, name: str = CONFIG_NAME) -> Config:
    try:
        return Config(**tomllib.loads(text))
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise InputError(str(error), name) from error


def load_config(root: Path) -> Config:
    path = root / CONFIG_NAME
    return parse_config(path.read_text(encoding="utf-8-sig")) if path.is_file() else Config()
