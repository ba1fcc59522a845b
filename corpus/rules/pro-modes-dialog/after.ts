console.log("start");
expectSuccess(await harness.streamChat("hi"));
