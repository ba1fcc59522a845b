expectSuccess(await harness.streamChat("hi"));
await retryTurn(harness);
