/** The US keyboard, by the names that Playwright accepts. */

export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** What the key gives with Shift down, when it was named by its code. */
  shifted?: string;
  location?: number;
}

export const SHORTCUT_MODIFIER = process.platform === "darwin" ? "Meta" : "Control";
export const WORD_MODIFIER = process.platform === "darwin" ? "Alt" : "Control";

const NAMED = {
  Backspace: 8,
  Tab: 9,
  Enter: 13,
  CapsLock: 20,
  Escape: 27,
  PageUp: 33,
  PageDown: 34,
  End: 35,
  Home: 36,
  ArrowLeft: 37,
  ArrowUp: 38,
  ArrowRight: 39,
  ArrowDown: 40,
  Insert: 45,
  Delete: 46,
  ContextMenu: 93,
  Pause: 19,
  PrintScreen: 44,
  NumLock: 144,
  ScrollLock: 145,
  AudioVolumeMute: 173,
  AudioVolumeDown: 174,
  AudioVolumeUp: 175,
  MediaTrackNext: 176,
  MediaTrackPrevious: 177,
  MediaPlayPause: 179,
  AltGraph: 225,
};
/** What the digits of the number pad give without Shift. */
const NUMPAD = "Insert End ArrowDown PageDown ArrowLeft Clear ArrowRight Home ArrowUp PageUp";
const OPERATORS = {
  Multiply: ["*", 106],
  Add: ["+", 107],
  Subtract: ["-", 109],
  Divide: ["/", 111],
  Enter: ["Enter", 13],
  Decimal: ["\0", 46, "."],
} as const;
const MODIFIERS = { Shift: 16, Control: 17, Alt: 18, Meta: 91 };
const PUNCTUATION: [code: string, characters: string, keyCode: number][] = [
  ["Space", "  ", 32],
  ["Semicolon", ";:", 186],
  ["Equal", "=+", 187],
  ["Comma", ",<", 188],
  ["Minus", "-_", 189],
  ["Period", ".>", 190],
  ["Slash", "/?", 191],
  ["Backquote", "`~", 192],
  ["BracketLeft", "[{", 219],
  ["Backslash", "\\|", 220],
  ["BracketRight", "]}", 221],
  ["Quote", "'\"", 222],
];

function buildLayout(): Map<string, Key> {
  const layout = new Map<string, Key>();
  const addCharacter = (code: string, [key, shifted]: string, keyCode: number): void => {
    layout.set(code, { key, code, keyCode, shifted });
    for (const character of [key, shifted])
      layout.set(character, { key: character, code, keyCode });
  };
  for (const letter of "ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
    addCharacter(`Key${letter}`, letter.toLowerCase() + letter, letter.charCodeAt(0));
  }
  [...")!@#$%^&*("].forEach((sign, digit) =>
    addCharacter(`Digit${digit}`, digit + sign, 48 + digit),
  );
  for (const entry of PUNCTUATION) addCharacter(...entry);
  for (const [key, keyCode] of Object.entries(NAMED)) layout.set(key, { key, code: key, keyCode });
  for (let n = 1; n <= 12; n++)
    layout.set(`F${n}`, { key: `F${n}`, code: `F${n}`, keyCode: 111 + n });
  for (const [key, keyCode] of Object.entries(MODIFIERS)) {
    for (const side of ["", "Left", "Right"]) {
      layout.set(key + side, {
        key,
        code: key + (side || "Left"),
        keyCode,
        location: side === "Right" ? 2 : 1,
      });
    }
  }
  for (const name of ["\n", "\r"]) layout.set(name, { key: "Enter", code: "Enter", keyCode: 13 });
  const addToPad = (
    name: string | number,
    key: string,
    keyCode: number,
    shifted?: string,
  ): unknown =>
    layout.set(`Numpad${name}`, { key, code: `Numpad${name}`, keyCode, shifted, location: 3 });
  for (const [digit, key] of NUMPAD.split(" ").entries())
    addToPad(digit, key, layout.get(key)?.keyCode ?? 12, String(digit));
  for (const [name, [key, keyCode, shifted]] of Object.entries(OPERATORS))
    addToPad(name, key, keyCode, shifted);
  return layout;
}

const LAYOUT = buildLayout();

export function findKey(name: string): Key | undefined {
  return LAYOUT.get(name === "ControlOrMeta" ? SHORTCUT_MODIFIER : name);
}
