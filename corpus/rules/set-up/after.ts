harness = await setupChatFlowHarness({
  electronMock: h,
  fixtureApp: "with-rules",
  autoApprove: false,
  enableNativeGit: false,
});
await startApp(harness, { chatMode: "build" });
