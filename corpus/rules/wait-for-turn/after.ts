turn = harness.streamChat("hi");
expectSuccess(await turn);
console.log("done");
