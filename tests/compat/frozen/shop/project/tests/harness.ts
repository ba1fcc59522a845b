export { startShop } from "../src/shop";
