/** The parser alone, without the megabyte of grammar that the main entry loads. */
declare module "css-tree/parser" {
  export { parse as default } from "css-tree";
}
