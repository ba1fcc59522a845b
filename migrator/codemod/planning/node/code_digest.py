"""A digest of what a node test does, which ignores its title, comments, layout and variable names."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from migrator.codemod.planning.node.backend import NodeBackend
from migrator.codemod.planning.node.draft import Draft
from migrator.codemod.reader.specs import SourceTest
from migrator.codemod.reader.values import UNDEFINED, Arr, NotConstant, Obj, Value, plain
from migrator.codemod.syntax.literals import literal, string_value
from migrator.codemod.syntax.tree import Node, Source, arguments, callee, child, text

WORD = re.compile(r"\w+")
_QUOTED = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""")
_LAYOUT = frozenset({"comment", ";", ","})


def likeness(backend: NodeBackend, test: SourceTest, draft: Draft) -> tuple[str, frozenset[str]]:
    """A digest of the test's code, and the words in the strings that come from its own functions."""
    # Copied, because `shell` may add to the bodies, and rendering calls `shell` again.
    draft = replace(draft, bodies={kind: list(codes) for kind, codes in draft.bodies.items()})
    shell, data = backend.shell(draft), _data(test, draft)
    carried = (*draft.needs.shared, *draft.needs.local)
    kept = [each.code for each in carried if not (each.names and data.keys() >= {*each.names})]
    bodies = (
        f"async function {kind}() {{\n{code}\n}}" for kind in draft.bodies for code in draft.bodies[kind]
    )
    root = Source("test.ts", "\n".join([*kept, *bodies])).root
    tokens = list(_tokens(root, data, draft.names.get("step", "")))
    imports = sorted(f"{name} {each.specifier} {each.exported}" for name, each in draft.needs.imports.items())
    whole = "\0".join([backend.hoisted(draft), shell.setup, shell.teardown, *imports, *tokens])
    written = (text(part.function.node) for part in test.parts if part.function.scope.module is test.spec)
    words = set(WORD.findall(" ".join(_QUOTED.findall("\n".join(written)))))
    words &= set(WORD.findall(" ".join(token for token in tokens if token.startswith('"'))))
    return hashlib.sha256(whole.encode(errors="replace")).hexdigest()[:16], frozenset(words)


def _data(test: SourceTest, draft: Draft) -> dict[str, Value]:
    """The constants that the test uses. Of a loop's case, only the parts that the code reads count."""
    scope = next(part for part in test.parts if part.kind == "test").function.scope
    found = {}
    for name in (name for each in (*draft.needs.shared, *draft.needs.local) for name in each.names):
        if (owner := scope.scope_of(name)) and owner.names[name] is not UNDEFINED:
            with suppress(NotConstant):
                plain(owner.names[name])
                found[name] = owner.names[name]
    return found


def _tokens(root: Node, data: Mapping[str, Value], step: str) -> Iterator[str]:
    locals_: dict[str, str] = {}
    titles: set[Node] = set()
    pending = [root]
    while pending:
        node = pending.pop()
        kind = node.type
        if kind in _LAYOUT or (titles and node in titles):
            continue
        if kind == "string":
            yield literal(string_value(node))
        elif data and (value := _constant(node, data, locals_)) is not UNDEFINED:
            yield literal(plain(value))
        elif kind == "identifier":
            yield locals_.get(name := text(node), name)
        elif children := node.children:
            if kind == "variable_declarator" and children[0].type == "identifier":
                locals_.setdefault(text(children[0]), f"#{len(locals_)}")
            elif step and kind == "call_expression" and text(callee(node)) == step:
                titles.update(arguments(node)[:1])
            pending += reversed(children)
        else:
            yield text(node)


def _constant(node: Node, data: Mapping[str, Value], hidden: Mapping[str, str]) -> Value:
    if node.type in ("identifier", "shorthand_property_identifier"):
        value = UNDEFINED if text(node) in hidden else data.get(text(node), UNDEFINED)
        return value if node.type == "identifier" or value is UNDEFINED else Obj({text(node): value})
    if node.type == "member_expression":
        owner = _constant(child(node, "object"), data, hidden)
        if isinstance(owner, Obj):
            return owner.props.get(text(child(node, "property")), UNDEFINED)
    if node.type == "subscript_expression" and (index := text(child(node, "index"))).isdecimal():
        owner = _constant(child(node, "object"), data, hidden)
        if isinstance(owner, Arr) and int(index) < len(owner.items):
            return owner.items[int(index)]
    return UNDEFINED
