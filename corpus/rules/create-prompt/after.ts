await createPrompt(harness, { title: "Tidy", content: "Tidy up." });
turn = harness.streamChat("do @prompt:1");
