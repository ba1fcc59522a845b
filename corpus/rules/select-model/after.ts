await updateSettings(harness, { selectedModel: { provider: "openai", name: "gpt-5" } });
expectSuccess(await harness.streamChat("hi"));
