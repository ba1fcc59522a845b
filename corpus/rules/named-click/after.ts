await connectSupabase(harness);
expectSuccess(await harness.streamChat("hi"));
