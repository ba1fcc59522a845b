/** The disposable that newer Playwright versions return from a call that can be undone. */

export function disposable(undo: () => unknown): object {
  const dispose = async (): Promise<void> => void (await undo());
  return { dispose, [Symbol.asyncDispose]: dispose };
}

/** Keeps an item in a list until the result is disposed of. */
export function addTo<Item>(list: Item[], item: Item): object {
  list.push(item);
  return disposable(() => list.includes(item) && list.splice(list.indexOf(item), 1));
}
