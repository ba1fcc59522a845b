await step("greet", async () => {
  expectSuccess(await harness.streamChat("hi"));
});
