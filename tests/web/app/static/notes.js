document.querySelector("ul").addEventListener("click", async ({ target }) => {
  const { remove } = await import("api");
  if (target.dataset.id && (await remove(target.dataset.id)).ok) target.closest("li").remove();
});
