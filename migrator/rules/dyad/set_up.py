"""Set-up calls become options of the harness."""

from collections.abc import Mapping
from dataclasses import replace

from migrator.codemod.mapping.api import Outcome, Rewrite, Site, rule
from migrator.codemod.mapping.gaps import Obstacle
from migrator.codemod.reader.values import Obj, plain
from migrator.rules.dyad.chat_state import HANDLERS, WRONG_PAGE, flow_of, helper
from migrator.rules.dyad.models import UNKNOWN_MODEL, picking
from migrator.rules.dyad.settings import AUTO_FIX

AUTO_MODEL = {"provider": "auto", "name": "auto"}
_NO_OPTION = Obstacle(
    "harness-option", "harness", "the harness has no `{}` option", "Add the option to setupChatFlowHarness."
)


def _set_up(
    site: Site,
    mode: str | None,
    options: Mapping[str, object],
    settings: Mapping[str, object],
    code: str = "",
) -> Outcome:
    flow = flow_of(site)
    if flow.is_set_up or flow.app_count:
        return WRONG_PAGE.saying("the test sets the app up again")
    if flow.written_settings or "selectedModel" in flow.options:
        return WRONG_PAGE.saying("the test changes settings before the set-up")
    chosen = {"autoApprove": bool(site.option("autoApprove", False)), **options}
    if settings:
        chosen["settings"] = settings
    for name in chosen.keys() - flow.checkout.harness_options:
        return _NO_OPTION.saying(name)
    state = replace(flow, options=chosen, is_set_up=True, home_mode=mode, page="home", screen="")
    return Rewrite(code, state=state, workarounds=(HANDLERS,) if code else ())


@rule(
    "set-up",
    calls=["po.setUp"],
    options=[
        *("autoApprove", "disableNativeGit", "enableAutoFixProblems"),
        *("enableBasicAgent", "enableSelectAppFromHomeChatInput"),
    ],
)
def set_up(site: Site) -> Outcome:
    """`autoApprove` is passed to the harness, since the defaults differ.

    `setUpTestModel` adds the test provider through the form's handlers, in a checkout that has them.

    Before:
        await po.setUp();

    After:
        autoApprove: false
    """
    if site.option("enableAutoFixProblems"):
        return AUTO_FIX
    options = {"enableNativeGit": False} if site.option("disableNativeGit") else {}
    settings = (
        {"enableSelectAppFromHomeChatInput": True} if site.option("enableSelectAppFromHomeChatInput") else {}
    )
    code = f"await {helper(site, 'setUpTestModel')}" if flow_of(site).checkout.has_model_handlers else ""
    return _set_up(site, None if site.option("enableBasicAgent") else "build", options, settings, code)


@rule(
    "set-up-pro", calls=["po.setUpDyadPro"], options=["autoApprove", "localAgent", "localAgentUseAutoModel"]
)
def set_up_pro(site: Site) -> Outcome:
    """Pro routes to the fake engine, with the key and the model that the page object itself enters.

    Before:
        await po.setUpDyadPro();

    After:
        engine: true
    """
    model: Mapping[str, str] | None = AUTO_MODEL
    key, code = "testdyadkey", ""
    for call in site.call.descendants():
        first = call.args[0] if call.args else None
        if call.name == "po.modelPicker.selectModel" and isinstance(first, Obj):
            shown = [str(plain(first.props.get(name))) for name in ("provider", "model")]
            if not (model := flow_of(site).checkout.model_id(*shown)):
                return UNKNOWN_MODEL.saying(shown[1])
            code = picking(site, model, shown[1])
        elif call.name == "po.settings.setUpDyadProvider":
            typed = [each.args[0] for each in call.descendants() if each.name == "locator.fill" and each.args]
            key = str(plain(typed[-1])) if typed else key
    settings = {"enableDyadPro": True, "providerSettings": {"auto": {"apiKey": {"value": key}}}}
    mode = "local-agent" if site.option("localAgent") else "build"
    return _set_up(
        site, mode, {"engine": True, "selectedModel": AUTO_MODEL if code else model}, settings, code
    )


@rule("set-up-azure", calls=["po.setUpAzure"], options=["autoApprove"])
def set_up_azure(site: Site) -> Outcome:
    """Azure is configured by the launch hook's variables, which are hoisted above the app's imports.

    Before:
        await po.setUpAzure({ autoApprove: true });

    After:
        autoApprove: true
    """
    return _set_up(site, None, {"selectedModel": AUTO_MODEL}, {})


@rule("pin-build-mode", calls=["po.pinBuildChatModeForSetup"])
def pin_build_mode(site: Site) -> Outcome:
    """Build becomes the mode of every new chat.

    Before:
        await po.pinBuildChatModeForSetup();

    After:
        await updateSettings(harness, { selectedChatMode: "build", defaultChatMode: "build" });
    """
    code = helper(site, "updateSettings", '{ selectedChatMode: "build", defaultChatMode: "build" }')
    return Rewrite(f"await {code}", state=replace(flow_of(site), home_mode="build"))
