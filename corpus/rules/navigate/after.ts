expectSuccess(await harness.streamChat("hi"));
chat = await createApp(harness, "build");
expectSuccess(await harness.streamChat("again", { chatId: chat.chatId }));
