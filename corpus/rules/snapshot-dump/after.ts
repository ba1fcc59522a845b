const dump = serverDump(harness, { type: "request", dumpIndex: 0, fixtures: ["scaffold"] });
expect(dump.model).toMatchSnapshot("model");
expect(dump.text).toMatchSnapshot();
