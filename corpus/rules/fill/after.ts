await renameApp(harness, "shop", { withFolder: false });
expect(await appName(harness)).toBe("shop");
