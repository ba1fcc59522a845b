"""Reads a DOM file that prune has released, as the team may have edited it."""

from migrator.codemod.reader.specs import Reader, Spec
from migrator.codemod.syntax.edits import Edits
from migrator.codemod.syntax.names import imports_of
from migrator.codemod.syntax.tree import Source, kids, span, text
from migrator.project.files import read_text

_GLUE = "migratedFrom"


def read_released(reader: Reader, path: str) -> Spec:
    """Drops the two statements that load the glue, which leaves a spec with the same line numbers."""
    source = Source(path, read_text(reader.project, path))
    edits = Edits(source)
    for statement in kids(source.root):
        imported = imports_of(statement) if statement.type == "import_statement" else ()
        if any(each.local == _GLUE for each in imported) or text(statement).startswith(f"{_GLUE}("):
            edits.replace(span(statement), "\n" * text(statement).count("\n"))
    reader.loader.unsaved[path] = edits.apply()
    try:
        return reader.read(path)
    finally:
        del reader.loader.unsaved[path]
