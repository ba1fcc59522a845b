async () => {
  expectSuccess(await harness.streamChat("hi"));
}, 90_000);
