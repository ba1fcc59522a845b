expect(settingsDelta(harness, before)).toMatchSnapshot();
