expect(
  harness.getServerDump({ type: "request", dumpIndex: 0, maskModel: false, maskToolDescriptions: false }).text,
).toMatchSnapshot();
