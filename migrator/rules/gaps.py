"""Why a test cannot move, stated once and placed wherever it is met."""

from dataclasses import dataclass, replace

from migrator.model import Gap, GapKind
from migrator.reader.scope import Call, Module
from migrator.syntax.tree import Node, line, text


@dataclass(frozen=True)
class Obstacle:
    """A gap without its place. `code` names the missing capability, which `migrate gaps` groups by."""

    code: str
    kind: GapKind
    message: str
    next_step: str = ""
    blocking: bool = True

    def at(self, call: Call) -> Gap:
        return self.in_module(call.module, call.node)

    def in_module(self, module: Module, node: Node) -> Gap:
        excerpt = " ".join(text(node)[:400].split())
        excerpt = excerpt if len(excerpt) <= 140 else excerpt[:137] + "..."
        return Gap(
            self.code,
            self.kind,
            self.blocking,
            module.path,
            line(node),
            self.message,
            self.next_step,
            excerpt,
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
