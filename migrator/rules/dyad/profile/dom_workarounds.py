"""What the hybrid harness lacks and the DOM glue makes up for. These gaps do not block a test."""

from migrator.codemod.mapping.gaps import workaround

WHOLE_APP = workaround(
    "hybrid-whole-app",
    "the harness mounts single panels with no style sheet, so the glue runs the renderer's own entry and CSS",
    "Give the harness a mount of the whole app, with its route tree, translations and styles.",
)
FRESH_STATE = workaround(
    "hybrid-fresh-state",
    "the harness allows one set-up for each file, so the glue bundles the app and restarts it for each test",
    "Have dispose() reset the app's module state: stream clients, window registry and caches.",
)
FIRST_RUN = workaround(
    "hybrid-first-run",
    "the harness always seeds an app, a chat, a provider and settings, which the glue removes",
    "Add options for an unseeded start, the user-data folder and the fake server's port.",
)
DEV_SERVER = workaround(
    "hybrid-dev-server",
    "opening an app would install its packages and run it, so the glue starts an idle process instead",
    "Give the harness a stand-in for the app runner.",
)
LEXICAL = workaround(
    "hybrid-lexical-input",
    "the harness cannot type into Lexical, so the glue goes through the editor's own update",
    "Have typeInChat drive the editor, not the input's atom.",
)
WINDOW = workaround(
    "hybrid-browser-window",
    "the Electron mock has no window, so the glue adds one that is wired to the bridge",
    "Have BrowserWindow.getAllWindows() return a window whose webContents is the bridge's sender.",
)
SET_UP = workaround(
    "hybrid-set-up",
    "set-up writes its settings over IPC and does not click through the Settings page",
    "Add harness options for the page object's set-up methods.",
)
START_UP = workaround(
    "hybrid-start-up",
    "the harness leaves out what main.ts does at start-up, so the glue runs main.ts first",
    "Give the harness an option that runs main.ts, and its mock the parts of Electron that this takes.",
)

ALWAYS = (WHOLE_APP, FRESH_STATE, FIRST_RUN)
BY_CALL = {
    "po.chatActions.sendPrompt": (LEXICAL, DEV_SERVER),
    "po.appManagement.importApp": (DEV_SERVER,),
    "electronApp.evaluate": (WINDOW,),
    "po.setUp": (SET_UP,),
    "po.setUpDyadPro": (SET_UP,),
    "po.setUpAzure": (SET_UP,),
}
