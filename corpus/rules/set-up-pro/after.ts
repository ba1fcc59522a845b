harness = await setupChatFlowHarness({
  electronMock: h,
  fixtureApp: "with-rules",
  autoApprove: false,
  engine: true,
  selectedModel: { provider: "anthropic", name: "agent-large" },
  settings: { enableDyadPro: true, providerSettings: { auto: { apiKey: { value: "corpus-key" } } } },
});
await startApp(harness, { chatMode: "local-agent" });
