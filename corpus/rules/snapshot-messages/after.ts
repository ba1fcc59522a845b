expectSuccess(await harness.streamChat("hi"));
expect(await transcript(harness)).toMatchSnapshot();
