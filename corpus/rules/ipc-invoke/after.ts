const apps = await invoke(harness, "list-apps");
expect(apps).toHaveLength(1);
