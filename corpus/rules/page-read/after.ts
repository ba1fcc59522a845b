const count = async (id: string) => await countContextPaths(harness, id);
