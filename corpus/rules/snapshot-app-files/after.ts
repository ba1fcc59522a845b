expect(await appFiles(harness, ["index.html"])).toMatchSnapshot();
