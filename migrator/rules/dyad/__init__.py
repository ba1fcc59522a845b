"""Rules for Dyad's page objects, on its chat-flow harness."""

from migrator.project.paths import SCRIPT_SUFFIXES

# What `migrate rules` calls this family.
TITLE = "chat-flow"
_MODULES = (
    "chat_flow_harness",
    "electron_mock",
    "server_dump",
    "hybrid_chat_harness",
    "hybrid.setup",
    "renderer_ipc_bridge",
)
# Protected in every project, with any extension: a new electron_mock.js would shadow the .ts file.
HARNESS_PATHS = (
    *(f"src/testing/{module}{suffix}" for module in _MODULES for suffix in SCRIPT_SUFFIXES),
    "testing/fake-llm-server",
)
