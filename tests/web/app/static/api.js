export const remove = (id) =>
  fetch("/delete", { method: "POST", body: new URLSearchParams({ id }) });
