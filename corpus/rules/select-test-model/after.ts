harness = await setupChatFlowHarness({
  electronMock: h,
  fixtureApp: "with-rules",
  autoApprove: false,
  selectedModel: { provider: "azure", name: "gpt-5-hosted" },
});
