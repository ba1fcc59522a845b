const count = document.querySelector("[data-testid=count]")!;
count.textContent = localStorage.getItem("count") ?? "0";

document.querySelector("#add")!.addEventListener("click", () => {
  count.textContent = String(Number(count.textContent) + 1);
  localStorage.setItem("count", count.textContent);
});

document.querySelector("#greet")!.addEventListener("click", async () => {
  const { name } = await (await fetch("/api/user")).json();
  document.querySelector("[role=status]")!.textContent = `Hello, ${name}`;
});
