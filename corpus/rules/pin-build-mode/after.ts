await updateSettings(harness, { selectedChatMode: "build", defaultChatMode: "build" });
expectSuccess(await harness.streamChat("hi"));
