harness = await setupChatFlowHarness({
  electronMock: h,
  fixtureApp: "minimal",
  autoApprove: false,
});
// ...
expectSuccess(await harness.streamChat(AI_RULES_PROMPT));
expectSuccess(await harness.streamChat("hi"));
