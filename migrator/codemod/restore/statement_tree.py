"""A spec as a tree of statements, which can be compared whatever their formatting."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from migrator.codemod.planning.side_effects import chain, declares_test, is_function, outside
from migrator.codemod.syntax.edits import last_own_token
from migrator.codemod.syntax.literals import string_value
from migrator.codemod.syntax.names import (
    VARIABLES,
    Import,
    declared_names,
    free_names,
    imports_of,
    requires_of,
    specifier_of,
)
from migrator.codemod.syntax.tree import Node, Source, arguments, child, is_async, kids, line, text, walk

# A setting is a hook, or anything else that may act on the tests beside it. A block is a describe or a loop.
Kind = Literal["comment", "import", "declaration", "setting", "test", "block"]
TEST_KINDS = ("test", "block")
Path = tuple[str, ...]

_COMMENT = re.compile(r"//[^\n]*|/\*(?s:.*?)\*/")
_COMMENT_BESIDE = re.compile(rb"([ \t]*(//[^\n]*|/\*[^\n]*\*/(?=[ \t]*\n)))?")
_SETTINGS = {"beforeEach", "afterEach", "beforeAll", "afterAll", "use", "configure"}
_SETTINGS |= {"skip", "fixme", "fail", "slow", "setTimeout"}
_ONLY_DECLARE = ("function_signature", "ambient_declaration", "export_statement")
_FORMATTING = ("comment", ";", ",", "(", ")")
_WRAPPERS = ("parenthesized_expression", "formal_parameters", "required_parameter")


@dataclass(frozen=True, eq=False)
class Statement:
    kind: Kind
    # Identifies the statement in any version of the file, such as its blocks' titles and a test's title.
    path: Path
    # The white space above the statement, and its text with comments. A block's text ends at its `{`.
    gap: str
    text: str
    # The code without formatting; for a block, without its body.
    shape: str = ""
    lines: range = range(0)
    # The meaning of each name that the statement declares.
    bindings: Mapping[str, str] = field(default_factory=dict)
    imports: tuple[Import, ...] = ()
    uses: frozenset[str] = frozenset()
    comments: frozenset[str] = frozenset()
    # The names in the callee, such as ("test", "afterAll").
    calls: tuple[str, ...] = ()
    # For a test or a describe: its file's name for Playwright's `test`.
    api: str = ""
    body: tuple["Statement", ...] = ()
    tail: str = ""

    def descendants(self) -> Iterator["Statement"]:
        for each in self.body:
            yield each
            yield from each.descendants()

    def tests(self) -> list["Statement"]:
        return [each for each in (self, *self.descendants()) if each.kind == "test"]

    def code(self) -> str:
        code = self.text
        for before, each in zip((None, *self.body), self.body, strict=False):
            # Without semicolons, the statement would continue the line above.
            needs_guard = before and each.text[0] in "([`" and not code.endswith(";")
            code += each.gap + ";" * bool(needs_guard) + each.code()
        return code + self.tail


def shape(root: Node, without: Node | None = None) -> str:
    """The same for code that differs only in comments, layout, quotes, brackets or a forgotten `.only`."""
    words: list[str] = []
    pending: list[Node | None] = [root]
    while pending:
        node = pending.pop()
        if node is None:
            words.append(")")
        elif node == without or node.type in _FORMATTING:
            continue
        elif node.type == "member_expression" and text(child(node, "property")) == "only":
            pending.append(child(node, "object"))
        elif node.type in ("string", "property_identifier"):
            words.append(repr(string_value(node) if node.type == "string" else text(node)))
        elif node.type in _WRAPPERS:
            pending += reversed(node.children)
        elif node.children:
            words.append(f"({node.type}")
            pending += [None, *reversed(node.children)]
        else:
            words.append(repr(text(node)) if node.type.endswith("fragment") else text(node))
    return " ".join(words)


@dataclass(frozen=True)
class Outliner:
    # The file that an import names, or else its specifier.
    module: Callable[[str], str]
    # Whether a call of a helper counts as a test, and not as a setting.
    helpers_declare: bool = False

    def outline(self, source: Source, path: Path = ()) -> Statement:
        body, tail = self._body(source, source.root, path, 0, len(source.data))
        return Statement("block", path, "", "", body=body, tail=tail)

    def _body(
        self, source: Source, block: Node, path: Path, at: int, end: int
    ) -> tuple[tuple[Statement, ...], str]:
        found: list[Statement] = []
        for node in (each for each in kids(block) if each.type != "empty_statement"):
            stop = last_own_token(node).end_byte
            stop = beside.end() if (beside := _COMMENT_BESIDE.match(source.data, stop)) else stop
            statement = self._statement(source, node, path, stop)
            lead = _take_comments(source.slice(at, node.start_byte), path, found, statement.kind == "import")
            inside = (text(each) for each in walk(node) if each.type == "comment")
            around = _COMMENT.findall(lead + source.slice(node.end_byte, stop))
            gap = lead[: len(lead) - len(lead.lstrip())]
            comments = frozenset((*around, *inside))
            found.append(replace(statement, gap=gap, text=lead.lstrip() + statement.text, comments=comments))
            at = stop
        tail = _take_comments(source.slice(at, end), path, found, True)
        return tuple(found), tail

    def _statement(self, source: Source, node: Node, path: Path, stop: int) -> Statement:
        said, lines = shape(node), range(line(node), node.end_point[0] + 2)
        code, uses = source.slice(node.start_byte, stop), frozenset(free_names(node))
        whole = Statement("setting", (*path, said), "", code, said, lines, uses=uses)
        imports = tuple(imports_of(node) or requires_of(node))
        if imports or (node.type == "import_statement" and specifier_of(node)):
            module = self.module(string_value(next(n for n in walk(node) if n.type == "string")))
            meanings = {each.local: f"{module} {each.exported}" for each in imports}
            key = f"from {module}" + " types" * code.startswith("import type ")
            return replace(whole, kind="import", path=(*path, key), bindings=meanings, imports=imports)
        if (names := declared_names(node)) or node.type in _ONLY_DECLARE:
            origin = _destructured(node)
            meanings = dict.fromkeys(names, origin or said)
            key = origin or " ".join(names) or said
            return replace(whole, kind="declaration", path=(*path, key), bindings=meanings)
        call = next((n for n in kids(node) if node.type == "expression_statement" and _is_call(n)), None)
        whole = replace(whole, calls=tuple(chain(call)) if call else ())
        is_describe = "describe" in whole.calls and "configure" not in whole.calls
        title = shape(arguments(call)[0]) if call and len(arguments(call)) > 1 else ""
        block = _block_of(node, call)
        if call and not is_describe and _is_test(call) and not (block and _has_test(block)):
            return replace(whole, kind="test", path=(*path, f"test {title}"), api=whole.calls[0])
        if block and _SETTINGS.isdisjoint(whole.calls[-1:] * (not is_describe)):
            head = shape(node, without=block)
            # A describe without a title is not part of its tests' names.
            inner = (*path, f"describe {title}") if is_describe and title else path
            inner = inner if is_describe else (*path, head)
            body, tail = self._body(source, block, inner, block.start_byte + 1, block.end_byte - 1)
            code, tail = (
                source.slice(node.start_byte, block.start_byte + 1),
                tail + source.slice(block.end_byte - 1, stop),
            )
            outlined = replace(whole, kind="block", path=inner, text=code, shape=head, body=body, tail=tail)
            if is_describe or outlined.tests():
                return replace(outlined, api=whole.calls[0]) if "describe" in whole.calls[1:] else outlined
        is_helper = self.helpers_declare and call and _SETTINGS.isdisjoint(whole.calls[-1:])
        return replace(whole, kind="test") if is_helper or _has_test(node) else whole


def _take_comments(lead: str, path: Path, found: list[Statement], takes_all: bool) -> str:
    """Adds the comments that stand apart from the next statement to `found`, and gives what is left."""
    at = 0
    for comment in (comments := list(_COMMENT.finditer(lead))):
        if re.match(r"[ \t]*\n[ \t]*\n", lead[comment.end() :]) or (takes_all and comment is comments[-1]):
            piece, at = lead[at : comment.end()], comment.end()
            words = piece.lstrip()
            key, gap = " ".join(words.split()), piece[: -len(words)]
            found.append(Statement("comment", (*path, key), gap, words, comments=frozenset([words])))
    return lead[at:]


def _destructured(statement: Node) -> str:
    """The origin in `const { a, b } = origin`, from which each copy kept only the names that it uses."""
    declarators = kids(statement) if statement.type in VARIABLES else []
    pattern = child(declarators[0], "name") if len(declarators) == 1 else None
    if not pattern or {each.type for each in kids(pattern)} != {"shorthand_property_identifier_pattern"}:
        return ""
    return shape(statement, without=pattern)


def _block_of(statement: Node, call: Node | None) -> Node | None:
    statement = (arguments(call) or [call])[-1] if call else statement
    body = statement.child_by_field_name("body") or statement.child_by_field_name("consequence") or statement
    return body if body.type == "statement_block" else None


def _is_call(node: Node) -> bool:
    return node.type == "call_expression"


def _is_test(node: Node) -> bool:
    """A team's own `test` may have any name."""
    given = arguments(node) if _is_call(node) else []
    return declares_test(node, chain(node)[:1] if given and is_function(given[-1]) else ())


def _has_test(root: Node) -> bool:
    """Whether `root` declares a test, outside the bodies of tests and hooks."""
    nodes = outside(root, lambda node: is_function(node) and is_async(node))
    return any(declares_test(node, ()) for node in nodes)


def bindings_of(statements: Iterable[Statement]) -> dict[str, str]:
    return {name: meaning for each in statements for name, meaning in each.bindings.items()}


def meanings(block: Statement, around: tuple[Statement, ...] = ()) -> Iterator[tuple[Statement, list[str]]]:
    """Each test, with its code, blocks and hooks, and the meaning of each name that those use."""
    around = (*around, *(each for each in block.body if each.kind not in ("test", "block")))
    for each in block.body:
        if each.kind == "block":
            # The block's head affects its tests, as a setting does.
            head = replace(each, kind="setting", uses=each.uses.intersection(each.shape.split()))
            yield from meanings(each, (*around, head))
        elif each.kind == "test":
            acting = [each, *(other for other in around if other.kind == "setting")]
            names = {name for other in acting for name in other.uses}
            while more := {n for o in around if names & o.bindings.keys() for n in o.uses} - names:
                names |= more
            used = (f"{n} {meaning}" for o in around for n, meaning in o.bindings.items() if n in names)
            yield each, [*(other.shape for other in acting), *sorted(used)]
