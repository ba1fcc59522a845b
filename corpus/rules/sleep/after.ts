expectSuccess(await harness.streamChat("hi"));
await sleep(10);
