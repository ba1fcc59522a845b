chat = await newChat(harness, "build");
expectSuccess(await harness.streamChat("hi", { chatId: chat.chatId }));
