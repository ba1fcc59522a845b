/** `npm start`: the app, talking to the OpenAI-compatible server that the environment names. */

import { startBridge } from "@/bridge/http_bridge";
import { initializeDatabase } from "@/db";
import { registerChatStreamHandlers } from "@/ipc/handlers/chat_stream_handlers";
import { registerRequestHandlers } from "@/ipc/ipc_host";
import { addProvider } from "@/main/model_client";
import { writeSettings } from "@/main/settings";

const { CHAT_MODEL_URL, CHAT_MODEL_NAME, PORT } = process.env;
if (!CHAT_MODEL_URL || !CHAT_MODEL_NAME) {
  console.error("Set CHAT_MODEL_URL and CHAT_MODEL_NAME, or try the fake model with `npm run target`.");
  process.exit(2);
}

initializeDatabase();
addProvider("custom", CHAT_MODEL_URL, "CHAT_MODEL_KEY");
writeSettings({ selectedModel: { provider: "custom", name: CHAT_MODEL_NAME } });
registerChatStreamHandlers();
registerRequestHandlers();
console.log((await startBridge(Number(PORT ?? 0))).url);
