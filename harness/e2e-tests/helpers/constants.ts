export const Timeout = {
  SHORT: 5_000,
  MEDIUM: 15_000,
  LONG: 30_000,
};
