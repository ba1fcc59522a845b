expect(snapshotText(fs.readFileSync("package.json"))).toMatchSnapshot();
