harness = await setupChatFlowHarness({
  electronMock: h,
  fixtureApp: "with-rules",
  autoApprove: true,
  selectedModel: { provider: "auto", name: "auto" },
});
