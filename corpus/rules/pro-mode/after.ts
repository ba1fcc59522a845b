await updateSettings(harness, { enableProSmartFilesContextMode: true, proSmartContextOption: "deep" });
expectSuccess(await harness.streamChat("hi"));
