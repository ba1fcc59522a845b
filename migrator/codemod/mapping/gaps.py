"""`Obstacle`: a reason why a test cannot migrate, which becomes a gap once it has a file and line."""

from dataclasses import dataclass, replace

from migrator.codemod.reader.scope import Call, Module
from migrator.codemod.syntax.tree import Node, line, text
from migrator.model import Gap, GapKind

_EXCERPT_LINES = 6


@dataclass(frozen=True)
class Obstacle:
    """A gap without its place. `code` names the missing capability, which `migrate gaps` groups by."""

    code: str
    kind: GapKind
    message: str
    next_step: str = ""
    blocking: bool = True
    call: str = ""
    # A subclass lets a backend tell this obstacle's gaps from others of the same code.
    gap_type: type[Gap] = Gap

    def at(self, call: Call) -> Gap:
        return self.in_module(call.module, call.node)

    def in_module(self, module: Module, node: Node) -> Gap:
        # For a call that takes a function, such as a test's declaration, the first line is enough.
        lines = text(node)[:600].split("\n")
        shown = lines if len(lines) <= _EXCERPT_LINES else lines[: 2 if lines[0].endswith("(") else 1]
        indent = module.source.indent_at(node.start_byte)
        excerpt = "\n".join(each.removeprefix(indent)[:160] for each in shown)
        return self.gap_type(
            self.code,
            self.kind,
            self.blocking,
            module.path,
            line(node),
            self.message,
            self.next_step,
            excerpt,
            self.call,
        )

    def saying(self, detail: str) -> "Obstacle":
        """Fills the `{}` of the message."""
        return replace(self, message=self.message.replace("{}", detail))


def browser_only(code: str, message: str) -> Obstacle:
    return Obstacle(code, "browser", message, "Keep this test in Playwright.")


def workaround(code: str, message: str, next_step: str) -> Obstacle:
    """A gap in the harness that generated code works around."""
    return Obstacle(code, "harness", message, next_step, blocking=False)


RECURSION = Obstacle("recursive-helper", "rule", "a helper calls itself", "Turn the recursion into a loop.")
