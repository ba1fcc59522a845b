"""The model picker."""

from collections.abc import Mapping
from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.syntax.literals import literal
from migrator.rules.dyad.chat_state import HANDLERS, WRONG_PAGE, flow_of, helper

UNKNOWN_MODEL = Obstacle(
    "unknown-model",
    "spec",
    'no catalog in the checkout lists the model "{}"',
    "Add the model to the fake server's catalog, or correct its name.",
)
_TEST_MODEL = {"provider": "testing", "name": "test-model"}
_LOCAL_PROVIDERS = {"selectTestOllamaModel": "ollama", "selectTestLMStudioModel": "lmstudio"}


def picking(site: Site, model: Mapping[str, str], shown: str) -> str:
    """Code that picks the model through the picker's handlers. Empty in a checkout that lacks them."""
    if not flow_of(site).checkout.has_model_handlers:
        return ""
    provider = "custom::testing" if model == _TEST_MODEL else model["provider"]
    return f"await {helper(site, 'selectModel', literal(provider), literal(shown))}"


def _select(site: Site, model: Mapping[str, str], shown: str) -> Outcome:
    flow = flow_of(site)
    if flow.page == "chat" and flow.has_turns and flow.checkout.keeps_model_per_chat:
        return WRONG_PAGE.saying("the test changes the model of a chat that has begun")
    if code := picking(site, model, shown):
        return Rewrite(code, workarounds=(HANDLERS,))
    if not flow.app_count and "selectedModel" not in flow.written_settings:
        return Rewrite("", state=replace(flow, options={**flow.options, "selectedModel": model}))
    return Rewrite(f"await {helper(site, 'updateSettings', literal({'selectedModel': model}))}")


def _select_shown(site: Site, provider: str, shown: str) -> Outcome:
    if shown == _TEST_MODEL["name"]:
        return _select(site, _TEST_MODEL, shown)
    model = flow_of(site).checkout.model_id(provider, shown)
    return _select(site, model, shown) if model else UNKNOWN_MODEL.saying(shown)


@rule("select-model", calls=["po.modelPicker.selectModel"], options=["provider", "model"])
def select_model(site: Site) -> Outcome:
    """A model is picked by its display name; its id comes from the fake server's catalog.

    In a checkout that has the picker's handlers, `selectModel` picks it from what they offer.

    Before:
        await po.modelPicker.selectModel({ provider: "OpenAI", model: "GPT 5" });

    After:
        selectedModel: { provider: "openai", name: "gpt-5" }
    """
    return _select_shown(site, str(site.option("provider")), str(site.option("model")))


@rule(
    "select-test-model",
    calls=[
        f"po.modelPicker.{name}" for name in ("selectTestModel", "selectTestAzureModel", *_LOCAL_PROVIDERS)
    ],
)
def select_test_model(site: Site) -> Outcome:
    """The page object's shortcuts pick the model that they click last.

    Before:
        await po.modelPicker.selectTestOllamaModel();

    After:
        selectedModel: { provider: "ollama", name: "testollama" }
    """
    member = site.call.member
    if member == "selectTestModel":
        return _select(site, _TEST_MODEL, _TEST_MODEL["name"])
    clicked = [
        arg for call in site.call.children if call.is_method for arg in call.args if isinstance(arg, str)
    ]
    if not clicked:
        return UNKNOWN_MODEL.saying(member)
    if member in _LOCAL_PROVIDERS:
        # The picker shows a local model's id, capitalised.
        return _select(site, {"provider": _LOCAL_PROVIDERS[member], "name": clicked[-1].lower()}, clicked[-1])
    return _select_shown(site, "azure", clicked[-1])
