/** Reads which globals and members a scope has, in the notation of `src/platform/interfaces.ts`. */

/** Runs in a page or a worker. */
export function readSurface(): Record<string, string[]> {
  const scope = globalThis as any;
  const NAME_ONLY =
    /^(GPU|XR|RTC|WebGL|USB|HID|Bluetooth|MIDI|IDB|Payment|Presentation|Audio.|CSSStyle(Decl|Prop)|CSS\w+Descriptors)|[a-z]Node$/;
  const HIDDEN = /^(constructor|prototype|arguments|caller|__.*)$/;
  const attempt = (read: () => any): any => {
    try {
      return read();
    } catch {
      return undefined;
    }
  };
  const TAGS =
    `a area audio base body br button canvas data details dialog div embed fieldset form iframe img input
    label li link map marquee meta meter object ol option output progress script select slot source style table td
    template textarea time tr track video`.split(/\s+/);
  const SVG = "svg a circle ellipse image line path polygon polyline rect text use".split(" ");
  const samples = scope.document
    ? [
        ...TAGS.map((tag) => document.createElement(tag)),
        ...SVG.map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag)),
        document,
        screen,
        performance,
        navigator,
        location,
      ]
    : [navigator];

  const reflection = (element: Element, name: string, value: unknown): string | undefined => {
    const copy = element.cloneNode() as Element;
    const given = typeof value === "boolean" ? !value : typeof value === "number" ? 3 : "data:,";
    attempt(() => Reflect.set(copy, name, given));
    const text = copy.getAttribute(name.toLowerCase().replace(/^aria/, "aria-"));
    if (text !== (given === true ? "" : typeof given === "boolean" ? undefined : `${given}`))
      return;
    if (value instanceof DOMTokenList) return "@[]";
    return `${value}`.startsWith("http") ? undefined : `@${JSON.stringify(value)}`;
  };
  const kindOf = (name: string, field: PropertyDescriptor, sample: any): string => {
    if (typeof field.value === "function") return "(";
    if (/^[A-Z][A-Z_\d]+$/.test(name) && typeof field.value === "number") return `=${field.value}`;
    if (name.startsWith("on") && field.set) return "^";
    const value = attempt(() => sample[name]);
    const reflected =
      field.set && sample?.cloneNode && sample.attributes && reflection(sample, name, value);
    if (reflected) return reflected;
    if (value && typeof value === "object") return `:${value.constructor?.name ?? "Object"}`;
    if (sample instanceof Event && name !== "timeStamp") return `=${JSON.stringify(value ?? null)}`;
    return field.set ? "+" : "";
  };
  const list = (owner: object, sample: unknown, prefix = ""): string[] =>
    Object.entries(Object.getOwnPropertyDescriptors(owner))
      .filter(([name]) => /^[a-z]\w*$/i.test(name) && !HIDDEN.test(name))
      .filter(([name]) => typeof owner !== "function" || !/^(name|length)$/.test(name))
      .map(([name, field]) => prefix + name + kindOf(name, field, sample));

  const surface: Record<string, string[]> = {};
  const globals: string[] = (surface.globalThis = []);
  for (const [name, field] of Object.entries(Object.getOwnPropertyDescriptors(scope))) {
    if (name.startsWith("_")) continue;
    const value = attempt(() => scope[name]);
    const isClass = typeof value === "function" && value.prototype;
    if (isClass && value.name !== name) globals.push(`${name}>${value.name}`);
    else if (!isClass && !/^[A-Z]/.test(name)) globals.push(name + kindOf(name, field, scope));
    else if (!isClass) surface[name] = ["{}", ...list(Object(value), value, ".")];
    else {
      const parent = Object.getPrototypeOf(value.prototype)?.constructor.name ?? "Object";
      const sample =
        value.prototype instanceof Event
          ? attempt(() => new value(""))
          : samples.find((each) => each instanceof value);
      const statics = list(value, value, ".").filter((each) => !each.includes("="));
      surface[name] = [
        parent,
        ...(NAME_ONLY.test(name) ? [] : [...list(value.prototype, sample), ...statics]),
      ];
    }
  }
  return surface;
}
