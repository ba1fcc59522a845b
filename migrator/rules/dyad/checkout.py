"""What rules need to know about a chat-flow checkout, read from the user's files."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from migrator.codemod.mapping.context import Context
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.tree import Node, child, kids, parse_once, text, walk
from migrator.codemod.syntax.uses import key_of
from migrator.project.files import read_text
from migrator.project.route import CHAT_FLOW_HARNESS

FIXTURES = "e2e-tests/fixtures"
APP_FIXTURES = f"{FIXTURES}/import-app"
SCAFFOLD = "scaffold"
PNPM_WORKSPACE = "pnpm-workspace.yaml"
_DISPLAY_NAME = re.compile(rb"displayName")
_SCHEMA = "src/db/schema.ts"
# The fake server's catalog first: it overrides the app's built-in list.
_CATALOGS = ("testing/fake-llm-server/index.ts", "src/ipc/shared/language_model_constants.ts")
_CONTRACTS = ("src/ipc/types",)
_MODEL_CHANNELS = ("create-custom-language-model-provider", "get-language-models-by-providers")
_REPLYING = ("src/ipc", "src/pro/main", "testing/fake-llm-server")
_RENDERING = tuple(
    f"src/{name}" for name in ("app", "components", "hooks", "i18n/locales/en", "pages", "pro/ui", "renderer")
)


class Checkout:
    def __init__(self, context: Context) -> None:
        self.project = context.project
        self._texts: dict[str, str] = {}
        self._sources: dict[tuple[str, ...], bytes] = {}

    def text(self, path: str) -> str:
        """Empty when the file is absent."""
        if path not in self._texts:
            self._texts[path] = read_text(self.project, path) if (self.project.root / path).is_file() else ""
        return self._texts[path]

    def tree(self, path: str) -> Node:
        return parse_once(path, self.text(path)).root

    def contains(self, path: str, words: str) -> bool:
        """Searches bytes, since a baseline may contain binary files."""
        return self.has_file(path) and words.encode() in (self.project.root / path).read_bytes()

    def _says(self, folders: tuple[str, ...], words: str) -> bool:
        """Whether the source files in these folders, except tests, contain the words."""
        if folders not in self._sources:
            files = (file for folder in folders for file in _source_files(self.project.root / folder))
            self._sources[folders] = b"\0".join(file.read_bytes() for file in files)
        return words.encode(errors="replace") in self._sources[folders]

    def has_channel(self, channel: str) -> bool:
        return any(self._says(_CONTRACTS, quote + channel + quote) for quote in "\"'")

    @cached_property
    def has_model_handlers(self) -> bool:
        """Whether a test can add a provider and pick a model as the page does."""
        return all(map(self.has_channel, _MODEL_CHANNELS))

    def only_replies_say(self, words: str, fixtures: Iterable[str]) -> bool:
        """Whether words on the page can only have come in a reply: from a fixture or the main process."""
        is_sent = any(words in self.text(path) for path in fixtures) or self._says(_REPLYING, words)
        return is_sent and not self._says(_RENDERING, words)

    def _members(self, path: str, type_name: str) -> frozenset[str]:
        for statement in kids(self.tree(path)):
            declaration = statement.child_by_field_name("declaration") or statement
            name = declaration.child_by_field_name("name")
            if name and text(name) == type_name:
                body = declaration.child_by_field_name("body") or declaration.child_by_field_name("value")
                return frozenset(
                    text(child(part, "name")) for part in kids(body) if part.type == "property_signature"
                )
        return frozenset()

    @cached_property
    def harness_options(self) -> frozenset[str]:
        return self._members(CHAT_FLOW_HARNESS, "ChatFlowHarnessOptions")

    @cached_property
    def keeps_model_per_chat(self) -> bool:
        return any(
            node.type == "pair" and key_of(node) == "modelSelection" for node in walk(self.tree(_SCHEMA))
        )

    def has_app_fixture(self, name: str) -> bool:
        return bool(name) and "\0" not in name and (self.project.root / APP_FIXTURES / name).is_dir()

    def lacks_ai_rules(self, fixture: str) -> bool:
        return not self.project.has(f"{APP_FIXTURES}/{fixture}/AI_RULES.md")

    def reply_fixture(self, prompt: str) -> str | None:
        """The file that the fake server answers a prompt from, if the prompt names one."""
        if agent := re.match(r"\s*tc=(local-agent/[^\s\[]+)", prompt):
            return f"{FIXTURES}/engine/{agent[1]}.ts"
        if not prompt.startswith("tc="):
            return None
        name = prompt[3:].split("[")[0].strip()
        # Each provider's route has a folder of its own.
        folders = [FIXTURES, *(f"{FIXTURES}/{route}" for route in self._fixture_folders)]
        paths = [posixpath.normpath(f"{folder}/{name}.md") for folder in folders]
        return next((path for path in paths if self.has_file(path)), paths[0])

    def has_file(self, path: str) -> bool:
        try:
            return (self.project.root / path).is_file()
        except (OSError, ValueError):
            return False

    def has_reply(self, path: str) -> bool:
        return self.has_file(path) or self.has_file(path.replace("/engine/local-agent/", "/local-agent/"))

    @cached_property
    def _fixture_folders(self) -> list[str]:
        folder = self.project.root / FIXTURES
        return sorted(each.name for each in folder.iterdir() if each.is_dir()) if folder.is_dir() else []

    def options(self, path: str) -> dict[str, str]:
        """The label and value of each option that a file lists for a select."""
        entries = (_string_fields(node) for node in walk(self.tree(path)) if node.type == "object")
        return {each["label"]: each["value"] for each in entries if each.keys() >= {"label", "value"}}

    def model_id(self, provider: str, model: str) -> dict[str, str] | None:
        """The ids behind the names that the model picker shows."""
        providers, models = self._catalog
        provider_id = providers.get(provider.lower(), provider.lower())
        name = models.get((provider_id, model.lower()))
        return {"provider": provider_id, "name": name} if name else None

    @cached_property
    def _catalog(self) -> tuple[dict[str, str], dict[tuple[str, str], str]]:
        providers: dict[str, str] = {}
        models: dict[tuple[str, str], str] = {}
        for path in _CATALOGS:
            for key in parse_once(path, self.text(path)).find(_DISPLAY_NAME):
                entry = key.parent.parent if key.parent and key.parent.type == "pair" else None
                fields = _string_fields(entry) if entry else {}
                shown = fields.get("displayName", "").lower()
                if not entry or not entry.parent or not shown:
                    continue
                if name := fields.get("apiName") or fields.get("name"):
                    models.setdefault((_key_of(entry.parent), shown), name)
                else:
                    providers.setdefault(shown, fields.get("id") or _key_of(entry))
        return providers, models


def _source_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in ("node_modules", "dist", "__tests__")]
        wanted = (name for name in names if name.endswith((".ts", ".tsx", ".json")) and ".test." not in name)
        yield from (file for name in wanted if (file := Path(parent, name)).is_file())


def _string_fields(entry: Node) -> dict[str, str]:
    pairs = [(child(pair, "key"), child(pair, "value")) for pair in kids(entry) if pair.type == "pair"]
    return {text(key): string_value(value) for key, value in pairs if value.type == "string"}


def _key_of(value: Node) -> str:
    pair = value.parent
    return key_of(pair) if pair and pair.type == "pair" else ""
