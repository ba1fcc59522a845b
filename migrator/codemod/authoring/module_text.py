"""A user's rule module as text, read and extended without being run."""

import ast
import symtable
from collections.abc import Iterable

import libcst
from libcst.codemod import CodemodContext
from libcst.codemod.visitors import AddImportsVisitor

from migrator.errors import InputError

_API = "migrator.api"
_BOM = "\ufeff"


class ModuleText:
    def __init__(self, path: str, content: str) -> None:
        self.path = path
        self._bom = _BOM if content.startswith(_BOM) else ""
        self._source = content.removeprefix(_BOM)
        try:
            self._tree = ast.parse(self._source, path)
            symbols = symtable.symtable(self._source, path, "exec").get_symbols()
            self._module = libcst.parse_module(self._source)
        except SyntaxError as error:
            raise InputError(f"not valid Python: {error.msg}", path, error.lineno or 0) from error
        except libcst.ParserSyntaxError as error:
            raise InputError(f"not valid Python: {error.message}", path, error.raw_line) from error
        self.names = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
        self.indent = self._module.default_indent

    def strings(self, keyword: str | None = None) -> set[str]:
        """Every string in the module, or only the strings passed as that keyword argument."""
        nodes = ast.walk(self._tree)
        if keyword:
            given = [node for node in nodes if isinstance(node, ast.keyword) and node.arg == keyword]
            nodes = (part for node in given for part in ast.walk(node))
        return {
            node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)
        }

    def extended(self, code: str, imports: Iterable[str]) -> str:
        """The module with `code` at its end, in its own line endings."""
        module, context = self._module, CodemodContext()
        for name in imports:
            if name in self.names and name not in self._imported():
                raise InputError(
                    f"`{name}` here is not {_API}'s, which a new rule needs; rename your `{name}`", self.path
                )
            if name not in self.names:
                AddImportsVisitor.add_needed_import(context, _API, name)
        module = AddImportsVisitor(context).transform_module(module)
        first, *rest = libcst.parse_module(code.replace("\n", module.default_newline)).body
        # Comments at the end of the file stay above what is added.
        above = [*module.footer]
        while above and not above[-1].comment:
            above.pop()
        first = first.with_changes(leading_lines=[*above, libcst.EmptyLine(), libcst.EmptyLine()])
        body = [*module.body, first, *rest]
        return self._bom + module.with_changes(body=body, footer=[], has_trailing_newline=True).code

    def _imported(self) -> set[str]:
        statements = (node for node in self._tree.body if isinstance(node, ast.ImportFrom))
        ours = (node for node in statements if (node.module or "").startswith("migrator."))
        return {alias.name for node in ours for alias in node.names if alias.asname in (None, alias.name)}
