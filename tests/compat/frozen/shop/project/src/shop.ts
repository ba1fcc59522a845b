export function startShop() {
  let prices: number[] = [];
  const notices: string[] = [];
  return {
    notices,
    add(price: number, count = 1) {
      prices.push(price * count);
      notices.push(`Added ${count}`);
    },
    total: () => prices.reduce((a, b) => a + b, 0),
    receipt: () => `Total: ${prices.reduce((a, b) => a + b, 0)}\n`,
    checkOut(method: string, _options?: object) {
      prices = [];
      notices.push(`Paid by ${method}`);
    },
    stop() {},
  };
}
