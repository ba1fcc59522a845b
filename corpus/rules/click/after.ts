turn = harness.streamChat("hi");
await cancelTurn(harness);
