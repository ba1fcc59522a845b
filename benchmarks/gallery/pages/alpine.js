import Alpine from "alpinejs";

Alpine.data("tagger", () => ({
  open: false,
  tags: ["work"],
  tag: "",
  add() {
    // Bug: takes a tag twice.
    if (window.BUG || !this.tags.includes(this.tag)) this.tags.push(this.tag);
    this.tag = "";
  },
}));
Alpine.start();
