expect(await repliesWith(harness, "A plain reply.")).toHaveLength(1);
expect(await repliesWith(harness, "A plain reply.")).not.toHaveLength(0);
expect(await cardsNamed(harness, /a\.ts .*Edit/)).toHaveLength(2);
await toolCard(harness, "dyad-list-files", 1);
expect((await toolCard(harness, "dyad-list-files", 1)).name).toMatchSnapshot();
