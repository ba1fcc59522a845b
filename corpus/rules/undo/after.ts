expectSuccess(await harness.streamChat("hi"));
await undoTurn(harness);
