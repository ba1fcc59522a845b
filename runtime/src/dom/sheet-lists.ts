/** The style sheets of a document and of each shadow tree in it. */

import { unsupported } from "../base/errors";
import type { DomWindow } from "../base/patch";
import { isElement } from "../base/tree";
import type { Tree } from "../css/cascade";
import { invalidateStyles, onMutations } from "../css/computed-style";
import { parseSheet, type Sheet } from "../css/sheet";
import { layoutOf } from "../layout/geometry";
import { installCssom, type SheetClass, type StyleSheet, TEXTS } from "./cssom";
import { library } from "./library";
import { defineAccessor } from "./define-members";

const loaded = new WeakMap<Element, string>();
const lists = new WeakMap<Document, SheetLists>();

/** The CSS that has arrived for a `<link>`, or that takes the place of a `<style>`'s text. */
export const linkedCss = {
  set(element: Element, css: string): void {
    loaded.set(element, css);
    lists.get(element.ownerDocument)?.changed();
  },
  delete(element: Element): void {
    if (loaded.delete(element)) lists.get(element.ownerDocument)?.changed();
  },
};

const isOwner = (node: Node | null): boolean =>
  /^(style|link)$/.test((node as Element | null)?.localName ?? "");
const mayHoldOwner = (node: Node): boolean =>
  isElement(node) && (isOwner(node) || !!node.firstElementChild);

function ownersIn(tree: Tree): Element[] {
  return library.descendants?.(tree)?.filter(isOwner) ?? [...tree.querySelectorAll("style, link")];
}

export class SheetLists {
  private readonly CSSStyleSheet: SheetClass;
  private readonly document: Document;
  private readonly owned = new WeakMap<Element, { text: string; sheet: StyleSheet }>();
  private readonly adopted = new WeakMap<Tree, StyleSheet[]>();
  private readonly known = new WeakMap<Tree, { sheets: Sheet[]; revision: number }>();
  /** One array for all shadow trees with the same sheets. */
  private readonly shared = new Map<Sheet | undefined, Sheet[][]>();
  private revision = 0;

  constructor(window: DomWindow) {
    const { document } = window;
    this.document = document;
    this.CSSStyleSheet = installCssom(window, () => this.changed());
    lists.set(document, this);
    onMutations(document, (records) => {
      for (const { target, addedNodes, removedNodes } of records) {
        const tree = target.getRootNode() as Tree;
        const known = this.known.get(tree);
        if (!known || known.revision < 0) continue;
        const moved = [...addedNodes, ...removedNodes];
        if (isOwner(target) || isOwner(target.parentNode) || moved.some(mayHoldOwner))
          known.revision = -1;
      }
    });
    installMembers(window);
  }

  changed(): void {
    this.revision++;
    invalidateStyles();
  }

  /** The same array for as long as the sheets stay the same. */
  readonly sheetsOf = (tree: Tree): Sheet[] => {
    const known = this.known.get(tree);
    if (known?.revision === this.revision) return known.sheets;
    const objects = [...this.objectsOf(tree), ...(this.adopted.get(tree) ?? [])];
    const current = objects.flatMap((sheet) => sheet[TEXTS]()).map(parseSheet);
    const isSame = (other: Sheet[]): boolean =>
      other.length === current.length && other.every((sheet, index) => sheet === current[index]);
    const last = current.at(-1);
    const candidates =
      tree === this.document ? [] : (this.shared.get(last) ?? this.shared.set(last, []).get(last)!);
    const sheets = [...(known ? [known.sheets] : []), ...candidates].find(isSame) ?? current;
    if (sheets === current) candidates.push(current);
    this.known.set(tree, { sheets, revision: this.revision });
    if (known && known.sheets !== sheets) layoutOf(tree)?.reset();
    for (const { lacks } of sheets) if (lacks) unsupported(lacks);
    return sheets;
  };

  objectsOf(tree: Tree): StyleSheet[] {
    return tree.nodeType === tree.ELEMENT_NODE
      ? []
      : ownersIn(tree).flatMap((owner) => this.objectOf(owner) ?? []);
  }

  objectOf(owner: Element): StyleSheet | null {
    const isLink = owner.localName === "link";
    const isOn = isLink
      ? /^stylesheet$/i.test(
          owner.getAttribute("rel")?.replace(/\s*(preload|prefetch)\s*/, "") ?? "",
        ) && !owner.hasAttribute("disabled")
      : /^(text\/css|)$/i.test(owner.getAttribute("type") ?? "");
    const text = loaded.get(owner) ?? (isLink ? null : owner.textContent);
    if (!isOn || text === null || !owner.isConnected) return null;
    if (this.owned.get(owner)?.text !== text)
      this.owned.set(owner, { text, sheet: new this.CSSStyleSheet({}, text, owner) });
    return this.owned.get(owner)!.sheet;
  }

  /** `adoptedStyleSheets`: an array whose mutations update the styles. */
  adoptedBy(tree: Tree): StyleSheet[] {
    const watched = (): StyleSheet[] =>
      new Proxy([], {
        set: (list, index, value) => (this.changed(), Reflect.set(list, index, value)),
      });
    return this.adopted.get(tree) ?? this.adopted.set(tree, watched()).get(tree)!;
  }
}

/** happy-dom shares its classes between windows, so each member looks its document up. */
function installMembers(window: DomWindow): void {
  const listsOf = (node: Node): SheetLists | undefined =>
    lists.get(node.ownerDocument ?? (node as Document));
  const sheetOf = (self: Element): StyleSheet | null => listsOf(self)?.objectOf(self) ?? null;
  const [style, link] = [window.HTMLStyleElement.prototype, window.HTMLLinkElement.prototype];
  for (const prototype of [style, link])
    defineAccessor<Element, unknown>(prototype, "sheet", sheetOf);
  defineAccessor(
    style,
    "disabled",
    (self) => !!sheetOf(self)?.disabled,
    (self, disabled) => Object.assign(sheetOf(self) ?? {}, { disabled }),
  );
  defineAccessor(
    link,
    "disabled",
    (self) => self.hasAttribute("disabled"),
    (self, isSet) => self.toggleAttribute("disabled", !!isSet),
  );
  for (const owner of [window.document, window.Document.prototype, window.ShadowRoot.prototype])
    Object.defineProperties(owner, {
      styleSheets: {
        configurable: true,
        get(this: Tree) {
          const sheets = listsOf(this)?.objectsOf(this) ?? [];
          return Object.defineProperty(sheets, "item", {
            value: (index: number) => sheets[index] ?? null,
          });
        },
      },
      adoptedStyleSheets: {
        configurable: true,
        get(this: Tree) {
          return listsOf(this)?.adoptedBy(this) ?? [];
        },
        set(this: Tree, sheets: StyleSheet[]) {
          listsOf(this)
            ?.adoptedBy(this)
            .splice(0, Infinity, ...sheets);
        },
      },
    });
}
