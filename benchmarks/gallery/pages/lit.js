import { css, html, LitElement } from "lit";

class TodoList extends LitElement {
  static properties = { items: { state: true } };
  static styles = css`
    .empty:not(:only-child) {
      display: none;
    }
  `;

  constructor() {
    super();
    this.items = [];
  }

  add(event) {
    event.preventDefault();
    const item = new FormData(event.target).get("item");
    // Bug: a change in place does not render.
    if (window.BUG) this.items.push(item);
    else this.items = [...this.items, item];
    event.target.reset();
    this.dispatchEvent(new CustomEvent("added", { detail: item, bubbles: true, composed: true }));
  }

  render() {
    return html`
      <slot name="title"></slot>
      <form @submit=${this.add}>
        <label>
          New chore
          <input name="item" required />
        </label>
      </form>
      <ul>
        <li class="empty">Nothing to do</li>
        ${this.items.map(
          (item) => html`
            <li>${item}</li>
          `,
        )}
      </ul>
    `;
  }
}

customElements.define("todo-list", TodoList);
document.addEventListener("added", (event) => {
  document.querySelector("p").textContent = `Added ${event.detail}`;
});
