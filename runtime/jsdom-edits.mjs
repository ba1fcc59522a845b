// An esbuild plugin for the changes to the pinned jsdom that cannot be made from outside.

import fs from "node:fs";

/** Where loader/jsdom-window.ts keeps a window's hooks. */
const HOOKS = '[Symbol.for("hooks")]';
/** By file, each text and its replacement. */
const CORRECTIONS = {
  // A document's life cycle is ours.
  "api.js": { "documentImpl.close();": "documentImpl._queue.resume();" },
  "browser/Window.js": {
    // An ordinary global object, on which declarations behave as in a browser, and which is faster to read.
    "const window = {};": "const window = vm.createContext(vm.constants.DONT_CONTEXTIFY);",
    "of jsGlobalEntriesToInstall": "of []",
    "i < window.length": "i < window._length",
  },
  // An insertion moves only the ends of a range that are in the same parent.
  "nodes/Node-impl.js": {
    "if (_start.offset > childIndex)": "if (_start.node === this && _start.offset > childIndex)",
    "if (_end.offset > childIndex)": "if (_end.node === this && _end.offset > childIndex)",
  },
  // The copy of a template's content keeps its handlers, though the template's document has no window.
  "nodes/GlobalEventHandlers-impl.js": { '(runScripts !== "dangerously")': "(false)" },
  "helpers/form-controls.js": {
    "exports.isListed = formControl =>": "$& formControl._ceDefinition?.formAssociated ||",
  },
  // An address that is cached by its attribute's value outlives a change of the base URL.
  ...Object.fromEntries(
    "Embed Frame IFrame Image Input Link Media Mod Object Quote Script Source Track Video"
      .split(" ")
      .map((tag) => [`generated/HTML${tag}Element.js`, { "URLCacheKey === value": "$& && false" }]),
  ),
  "parser/html.js": { "module.exports = {": "module.exports = { parse5, JSDOMParse5Adapter," },
  "helpers/create-event-accessor.js": {
    "const { body } = value;": `$& if (document.defaultView?.${HOOKS}?.allowsHandler(body) === false)
      return target._setEventHandlerFor(event, null) ?? null;`,
    "document.defaultView.Function": `document.defaultView${HOOKS}?.Function ?? $&`,
  },
  "helpers/runtime-script-errors.js": {
    "const stack =": `if (window${HOOKS}) return window${HOOKS}.report(error); $&`,
  },
};

/** These change no result. */
const SPEED_UPS = {
  "helpers/strings.js": { "exports.asciiLowercase = s => {": "$& if (!/[A-Z]/.test(s)) return s;" },
  "webidl-conversions/lib/index.js": {
    "exports.DOMString = (value, options = {}) => {":
      '$& if (typeof value === "string") return value;',
    "const S = exports.DOMString(value, options);": "$& return S.toWellFormed();",
  },
  // A named property is faster to read than one under a symbol in a variable.
  "symbol-tree/lib/SymbolTree.js": { "object[this.symbol]": "object._treeLinks" },
  "nodes/Node-impl.js": {
    [`for (const ancestor of domSymbolTree.ancestorsIterator(this)) {
      ancestor._version++;`]: `for (let ancestor = this; ancestor; ancestor = domSymbolTree.parent(ancestor)) {
      ancestor._version++;`,
  },
  // Each of these would search the whole document again.
  "nodes/HTMLFormElement-impl.js": {
    "return domSymbolTree.treeToArray(this.getRootNode({}), {": `const root = this.getRootNode({});
      if (this._found?.root !== root || this._found.version !== root._version)
        this._found = { root, version: root._version, nodes: this._findElementNodes(root) };
      return [...this._found.nodes];
    }
    _findElementNodes(root) { return domSymbolTree.treeToArray(root, {`,
  },
  "helpers/form-controls.js": {
    [`const nodes = [];
        for (const descendant of domSymbolTree.treeIterator(root)) {`]: `const nodes = [];
      if (root._labelList?.version !== root._version) {
        const labels = domSymbolTree.treeToArray(root, { filter: (node) => node._localName === "label" });
        root._labelList = { version: root._version, labels };
      }
      for (const descendant of root._labelList.labels) {`,
  },
};

export const editJsdom = {
  name: "edit-jsdom",
  setup({ onLoad }) {
    for (const file of Object.keys({ ...CORRECTIONS, ...SPEED_UPS })) {
      const filter = new RegExp(`(jsdom.lib.(.*\\W)?|node_modules.)${file.replaceAll("/", ".")}$`);
      onLoad({ filter }, ({ path: found }) => {
        let contents = fs.readFileSync(found, "utf8");
        for (const [text, replacement] of Object.entries({
          ...CORRECTIONS[file],
          ...SPEED_UPS[file],
        })) {
          if (!contents.includes(text)) throw new Error(`${found} lacks: ${text}`);
          contents = contents.replaceAll(text, replacement);
        }
        return { contents };
      });
    }
  },
};
