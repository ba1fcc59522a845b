await (async (id) => {
  await invoke(harness, "delete-chat", id);
})(1);
