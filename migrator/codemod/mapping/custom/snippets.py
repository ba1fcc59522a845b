"""TypeScript that a user gives as text: in migrate.toml, or from a rule."""

from migrator.codemod.syntax.tree import Node, Source, text

# Expressions that need no parentheses in any position.
_PRIMARY = frozenset(
    {"identifier", "undefined", "null", "true", "false", "this", "string", "template_string", "regex"}
    | {"array", "parenthesized_expression", "call_expression", "member_expression", "subscript_expression"}
)


def parse(code: str) -> Source:
    return Source("snippet.ts", code)


def is_valid(code: str) -> bool:
    return parse(code).first_error() is None


def is_primary(expression: Node) -> bool:
    return expression.type in _PRIMARY


def bare(statement: Node) -> str:
    return text(statement).removesuffix(";")
