"""Maps `po.userDataDir`, which is not a call, so no rule sees it."""

from migrator.codemod.planning.node.rewriter import Rewriter
from migrator.codemod.syntax.names import own_names
from migrator.codemod.syntax.tree import Node, child, kids, parameters, span, text, walk
from migrator.codemod.syntax.uses import key_of


def map_data_folder(rewriter: Rewriter) -> None:
    """Maps uses in the test's own functions. Any other use is a gap."""
    for function in (part.function for part in rewriter.test.parts):
        fixtures = (
            item
            for first in parameters(function.node)[:1]
            for item in kids(kids(first)[0] if kids(first) else None)
        )
        names = {
            text(item.child_by_field_name("value") or item)
            for item in fixtures
            if (key_of(item) if item.child_by_field_name("key") else text(item)) == "po"
        }
        for node in walk(function.node):
            if node.type == "member_expression" and text(child(node, "property")) == "userDataDir":
                owner = child(node, "object")
                if text(owner) in names and not _is_shadowed(owner, function.node):
                    rewriter.edits(function.scope.module).replace(span(owner), rewriter.name("harness"))


def _is_shadowed(name: Node, function: Node) -> bool:
    around = name.parent
    while around and around != function:
        if text(name) in own_names(around, around.type):
            return True
        around = around.parent
    return False
