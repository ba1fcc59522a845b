/** `ElementInternals` and the callbacks of form-associated custom elements. jsdom has only labels and ARIA. */

import { define, defineAll, domError, type DomWindow, type Method } from "../base/patch";
import { invalidateStyles } from "../css/computed-style";
import { validate, validityOf, willValidate } from "../dom/constraint-validation";
import {
  customControls,
  customControlTags,
  formOf,
  isCustomControl,
  isNativelyDisabled,
  type Control,
  type CustomControl,
} from "../dom/form-controls";
import { customStates } from "../dom/pseudo-classes";
import { watchElements } from "./element-hooks";
import type { Impl } from "./jsdom";
import { implOf, nodeOf } from "./jsdom-window";
import type { Scope } from "./scope";

const FAULTS =
  "badInput customError patternMismatch rangeOverflow rangeUnderflow stepMismatch tooLong tooShort typeMismatch valueMissing".split(
    " ",
  );

const targetOf = (internals: object): Element =>
  nodeOf(Reflect.get(implOf(internals as Node), "_targetElement") as Impl);

function controlOf(internals: object): Control {
  const element = targetOf(internals);
  if (!isCustomControl(element))
    throw domError(
      element,
      "NotSupportedError",
      "The target element is not a form-associated custom element.",
    );
  if (!customControls.has(element))
    customControls.set(element, { value: null, faults: [], message: "" });
  return element as Control;
}

const stateOf = (internals: object): CustomControl => customControls.get(controlOf(internals))!;

function completeInternals(window: DomWindow): void {
  class CustomStateSet extends window.Set<string> {}
  for (const name of ["add", "delete", "clear"] as const) {
    define(CustomStateSet.prototype, name, function (this: Set<string>, state: string) {
      invalidateStyles();
      return Reflect.apply(Set.prototype[name], this, [state]);
    });
  }
  const members = {
    get form() {
      return formOf(controlOf(this)) ?? null;
    },
    get willValidate() {
      return willValidate(controlOf(this));
    },
    get validity() {
      return validityOf(controlOf(this));
    },
    get validationMessage() {
      return stateOf(this).message;
    },
    get states() {
      const element = targetOf(this);
      return (
        customStates.get(element) ?? customStates.set(element, new CustomStateSet()).get(element)
      );
    },
    checkValidity() {
      return validate(controlOf(this), false);
    },
    reportValidity() {
      return validate(controlOf(this), true);
    },
    setFormValue(value: unknown = null) {
      const isKept =
        value === null ||
        value instanceof window.File ||
        Object.prototype.toString.call(value) === "[object FormData]";
      stateOf(this).value = isKept ? (value as File) : String(value);
    },
    setValidity(flags: Record<string, unknown> = {}, message = "", anchor?: Element) {
      const faults = FAULTS.filter((name) => flags?.[name]);
      if (faults.length && !message)
        throw new window.TypeError(
          "The second argument should not be empty if one or more flags in the first argument are true.",
        );
      Object.assign(stateOf(this), {
        faults,
        message: faults.length ? String(message) : "",
        anchor,
      });
      invalidateStyles();
    },
  };
  Object.defineProperties(
    window.ElementInternals.prototype,
    Object.getOwnPropertyDescriptors(members),
  );
  defineAll(window, { CustomStateSet });
}

export function installElementInternals({ window, report }: Scope): void {
  const { document } = window;
  const tags: string[] = [];
  const told = new WeakMap<Element, { form: unknown; isDisabled: boolean }>();
  const call = (element: Element, callback: string, argument: unknown): void => {
    try {
      Reflect.get(element, callback)?.call(element, argument);
    } catch (error) {
      report(error);
    }
  };
  const tell = (element: Element): void => {
    if (!isCustomControl(element)) return;
    const before = told.get(element) ?? { form: null, isDisabled: false };
    const [form, isDisabled] = [formOf(element) ?? null, isNativelyDisabled(element)];
    // A form's cached lists of controls may predate the element's upgrade.
    if (!told.has(element)) Reflect.get(implOf(element), "_modified").call(implOf(element));
    told.set(element, { form, isDisabled });
    if (form !== before.form) call(element, "formAssociatedCallback", form);
    if (isDisabled !== before.isDisabled) call(element, "formDisabledCallback", isDisabled);
  };
  const changed = (element: Element, attribute: string): void => {
    if (attribute !== "disabled" && attribute !== "form") return;
    for (const each of [element, ...element.querySelectorAll(tags.join())]) tell(each);
  };

  customControlTags.set(document, tags);
  completeInternals(window);
  const { prototype: registry } = window.CustomElementRegistry;
  const register: Method = registry.define;
  define(
    registry,
    "define",
    function (this: unknown, name: string, type: CustomElementConstructor, options: unknown) {
      if (!type || !Reflect.get(type, "formAssociated"))
        return register.call(this, name, type, options);
      watchElements(document, tags.length ? name : `${name} fieldset`, { changed });
      tags.push(name);
      // The registry reads the callbacks once, so ours replace them only during that read.
      const { prototype } = type;
      const own = Object.getOwnPropertyDescriptors(prototype);
      const callbacks = ["connectedCallback", "disconnectedCallback"];
      for (const callback of callbacks) {
        const original: Method | undefined = prototype[callback];
        define(prototype, callback, function (this: Element) {
          original?.call(this);
          tell(this);
        });
      }
      try {
        return register.call(this, name, type, options);
      } finally {
        for (const callback of callbacks) {
          if (own[callback]) Object.defineProperty(prototype, callback, own[callback]);
          else delete prototype[callback];
        }
      }
    },
  );
}
