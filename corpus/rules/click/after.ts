turn = harness.streamChat("hi");
await cancelTurn(harness);
// ...
await updateSettings(harness, { thinkingBudget: "full" });
// ...
expect(await listVersions(harness)).toHaveLength(2);
await checkOutVersion(harness, 1);
await restoreVersion(harness, 1);
