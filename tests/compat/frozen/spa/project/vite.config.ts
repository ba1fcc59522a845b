export default { cacheDir: "test-results/vite" };
