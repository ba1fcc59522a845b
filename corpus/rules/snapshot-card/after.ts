expect((await toolCard(harness, "dyad-grep", 0)).name).toMatchSnapshot();
