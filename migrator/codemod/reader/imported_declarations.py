"""Joins what a spec declares with what the files that it loads declare."""

from dataclasses import replace

from migrator.codemod.reader.loader import Loader
from migrator.codemod.reader.scope import Call, Module
from migrator.codemod.reader.suite import Declaration, Hook, Load, Suite
from migrator.codemod.syntax.tree import Node


class Joined:
    """A spec and its imports, as if loaded first: a file runs once, in the block that first loads it."""

    def __init__(self, loader: Loader, spec: Module, own: Suite) -> None:
        self._loader, self._seen = loader, {spec.path}
        self.root = Suite()
        self.declarations: list[Declaration] = []
        self.modules: list[Module] = []
        self.imports: dict[Node, str] = {}
        self._join(own, self.root, spec, None, certain=True)

    def _join(self, written: Suite, suite: Suite, module: Module, via: Load | None, *, certain: bool) -> None:
        for entry in written.entries:
            if isinstance(entry, Load):
                if entry.path not in self._seen:
                    self._seen.add(entry.path)
                    self.modules.append(other := self._loader.load(entry.path))
                    own = self._loader.suites[other]
                    self._join(own, suite, other, via or entry, certain=certain and entry.certain)
                continue
            if via:
                self.imports[via.node] = via.path
            if isinstance(entry, Suite):
                block = replace(entry, parent=suite, hooks=[], settings=[])
                self._join(entry, block, module, via, certain=certain)
            elif isinstance(entry, Hook):
                suite.hooks.append(entry)
            elif isinstance(entry, Call):
                suite.settings.append(entry if certain else replace(entry, certain=False))
            elif via:
                found = replace(entry, suite=suite, anchor=via.node, imported=(module, entry.anchor))
                self.declarations.append(found)
            else:
                self.declarations.append(replace(entry, suite=suite))
