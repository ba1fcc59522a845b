expect(await contextPaths(harness)).not.toContain(glob);
