await updateSettings(harness, { selectedChatMode: "ask" });
expectSuccess(await harness.streamChat("hi"));
await selectChatMode(harness, "local-agent");
