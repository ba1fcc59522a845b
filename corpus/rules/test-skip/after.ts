async (context) => {
  context.skip(Boolean(!process.env.KEY), "needs a key");
