import { appendFileSync } from "node:fs";

export default function setUp(): () => void {
  process.env.NOTES_PASSWORD = "open sesame";
  appendFileSync("runs.log", "up\n");
  return () => appendFileSync("runs.log", "down\n");
}
