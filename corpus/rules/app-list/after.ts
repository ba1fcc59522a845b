await deleteApp(harness);
expect(await appNames(harness)).not.toContain(name);
