// Filters the tests. The page is readable without this script.
const form = document.getElementById("filters");

if (form) {
  const tests = [...document.querySelectorAll(".test")];
  const { text, tag, shown, expand } = form.elements;

  const filter = () => {
    const words = text.value.toLowerCase().split(/\s+/);
    for (const test of tests) {
      const tagged = !tag.value || test.dataset.tags.split(" ").includes(tag.value);
      const about = test.dataset.text.toLowerCase();
      test.hidden = !tagged || !words.every((word) => about.includes(word));
    }
    for (const spec of document.querySelectorAll(".spec")) {
      spec.hidden = !spec.querySelector(".test:not([hidden])");
    }
    shown.value = `${tests.filter((test) => !test.hidden).length} of ${tests.length}`;
  };

  expand.addEventListener("click", () => {
    const open = expand.toggleAttribute("data-open");
    expand.textContent = open ? "Collapse all" : "Expand all";
    for (const test of tests) test.open = open && !test.hidden;
  });
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  filter();
}
