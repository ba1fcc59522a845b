const folder = harness.appDir;
expect(fs.existsSync(`${folder}/index.html`)).toBe(true);
