// Stands for any difference between the engines.
const inBrowser = "WebGL2RenderingContext" in window;
const rows = inBrowser ? ["Tea", "Jam"] : ["Jam", "Tea"];
const random = () => Math.random().toString(36).slice(2);

document.querySelector("main").innerHTML = `
  <p id="total">Total ${inBrowser ? 12 : 0}</p>
  <p id="order">Order ${random()} at ${new Date().toISOString()} on ${location.host}</p>
  <p id="status"></p>
  <ul>${rows.map((row) => `<li>${row} <button>Remove</button></li>`).join("")}</ul>
  ${inBrowser ? "<aside>Offer</aside>" : ""}
  ${["save", "pay", "crash", "ask"].map((id) => `<button id="${id}">${id}</button>`).join("")}`;

async function send(body) {
  await fetch(`/api/${random()}`, { method: "POST", body: JSON.stringify(body) });
  document.querySelector("#status").textContent = "Sent";
}

const on = (id, listener) => document.getElementById(id).addEventListener("click", listener);
on("save", () => send({ id: crypto.randomUUID(), at: Date.now() }));
on("pay", () => send({ amount: inBrowser ? 12 : 0 }));
on("ask", () => inBrowser && alert("Sure?"));
on("crash", () => {
  document.querySelector("#status").textContent = "Clicked";
  if (inBrowser) throw new Error("no canvas");
});
