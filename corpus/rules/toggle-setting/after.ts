await toggleSetting(harness, "enableNativeGit");
expectSuccess(await harness.streamChat("hi"));
