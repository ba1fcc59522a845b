"""Each entry of `[calls]` as a rule."""

from dataclasses import replace

from migrator.codemod.mapping.api import EXACT, Check, Outcome, Rewrite, Rule, Site, rule
from migrator.codemod.mapping.baselines import text_snapshot
from migrator.codemod.mapping.custom import snippets
from migrator.codemod.mapping.custom.checks import checked, lies_in
from migrator.codemod.mapping.custom.substitution import Substitution
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.mapping.method_checks import is_assertion
from migrator.codemod.reader.classes import find_method
from migrator.codemod.reader.playwright_types import is_handle
from migrator.codemod.reader.scope import Call
from migrator.codemod.reader.values import Instance, Ref
from migrator.codemod.syntax.tree import parameters, text
from migrator.errors import InputError
from migrator.project import toml_validation
from migrator.project.checkout import Project
from migrator.project.config import CONFIG_NAME, CallMapping
from migrator.project.files import read_text

_NEEDS_A_RULE = Obstacle("needs-rule", "rule", "{}", "Map the call with a Python rule: `migrate rules new`.")
# The Playwright objects that exist only once in a test.
_SINGLE = ("page", "context", "keyboard", "clock", "apiRequest", "electronApp", "")
_SNAPSHOT = "toMatchSnapshot"


def config_error(project: Project, key: toml_validation.Key, message: str) -> InputError:
    line = toml_validation.line_of(read_text(project, CONFIG_NAME), key) if project.has(CONFIG_NAME) else 0
    return InputError(f"`{toml_validation.spell(key)}` {message}", CONFIG_NAME, line)


def mapping_rule(project: Project, name: str, mapping: CallMapping) -> Rule:
    if not snippets.is_valid(mapping.to):
        raise config_error(project, ("calls", name), "is not valid TypeScript")
    substitution = Substitution(mapping.to)
    check = {"exact": EXACT, "projected": Check("projected", mapping.note)}.get(mapping.assertion)

    def apply(site: Site) -> Outcome:
        if reason := _beyond_a_mapping(site.call):
            return _NEEDS_A_RULE.saying(reason)
        if obstacle := next(substitution.obstacles(site, mapping.options), None):
            return obstacle
        outcome = checked(site, Rewrite(substitution.code(site), check))
        if isinstance(outcome, Rewrite) and _SNAPSHOT in mapping.to:
            return _with_baseline(site, outcome, mapping.to.count(_SNAPSHOT))
        return outcome

    kind = f"an assertion ({mapping.assertion})" if check else "an action"
    code = "".join(f"\n    {line}" for line in mapping.to.strip().splitlines())
    apply.__doc__ = f"Mapped in {CONFIG_NAME} as {kind}.\n\n{mapping.note}\n\nAfter:{code}"
    declare = rule(
        name, calls=[name], positional=None, options=mapping.options, accounts_for=mapping.accounts_for
    )
    return declare(apply)


def _beyond_a_mapping(call: Call) -> str:
    """Why a mapping cannot handle the call. A mapping sees only the arguments' text, not the receiver."""
    receiver = call.receiver
    is_particular = (isinstance(receiver, Ref) and receiver.kind not in _SINGLE) or (
        isinstance(receiver, Instance) and _is_one_of_many(receiver)
    )
    if call.is_matcher or is_particular:
        return f"`{call.name}` depends on the object that it is called on, which a mapping cannot refer to"
    if any(
        lies_in(each, call) and (is_assertion(each) or is_handle(each.receiver))
        for each in call.descendants()
    ):
        return f"`{call.name}` is given a callback with steps or checks of its own"
    return ""


def _is_one_of_many(instance: Instance) -> bool:
    """Such as `new Row(page, name)`. Instances that a fixture stores are told apart by their names."""
    constructor = find_method(instance.cls, "constructor")
    if not constructor or (instance.label and "()" not in instance.label):
        return False
    names = (each.child_by_field_name("pattern") or each for each in parameters(constructor.node))
    return any(not text(name).lower().endswith("page") for name in names)


def _with_baseline(site: Site, rewrite: Rewrite, count: int) -> Outcome:
    """A new snapshot passes whatever the app does, unless `--verify` can compare it with the baseline."""
    old = [each for each in site.call.descendants() if each.name == f"expect.{_SNAPSHOT}"]
    name = old[0].args[0] if old and old[0].args else ""
    if count != 1 or len(old) != 1 or not old[0].certain or not isinstance(name, str):
        return _NEEDS_A_RULE.saying(
            f"the snapshot of `{site.call.name}` matches no single Playwright baseline"
        )
    return replace(rewrite, snapshot=text_snapshot(site, name))
