import "@hotwired/turbo";

// Bug: waits for an event that a Turbo visit does not fire.
document.addEventListener(window.BUG ? "DOMContentLoaded" : "turbo:load", () => {
  document.querySelector("button")?.addEventListener("click", () => {
    document.querySelector("output").textContent = "1";
  });
});
