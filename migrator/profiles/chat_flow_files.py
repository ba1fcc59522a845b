"""The files of Dyad's harnesses. They are protected in every project, whatever its configuration says."""

# Without their extension: a new electron_mock.js would be imported in place of electron_mock.ts.
HARNESS_MODULES = (
    "src/testing/chat_flow_harness",
    "src/testing/electron_mock",
    "src/testing/server_dump",
    "src/testing/hybrid_chat_harness",
    "src/testing/hybrid.setup",
    "src/testing/renderer_ipc_bridge",
)
HARNESS_FOLDERS = ("testing/fake-llm-server",)
