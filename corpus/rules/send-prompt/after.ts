expectSuccess(await harness.streamChat("tc=basic"));
turn = harness.streamChat("hi");
expectSuccess(await turn);
