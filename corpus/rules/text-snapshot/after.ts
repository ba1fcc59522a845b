expect(String(fs.readFileSync("package.json"))).toMatchSnapshot();
