import { ipcMain } from "electron";

import { messageOf, type Envelope } from "./envelope";
import { inputSchemas, type Channel, type Input, type Outputs } from "./types";

/** Registers a handler whose input is validated and whose outcome is put in an envelope. */
export function handle<C extends Channel>(
  channel: C,
  handler: (input: Input<C>) => Outputs[C] | Promise<Outputs[C]>,
): void {
  ipcMain.handle(channel, async (_event, input): Promise<Envelope> => {
    try {
      return { ok: true, value: await handler(inputSchemas[channel].parse(input) as Input<C>) };
    } catch (error) {
      return { ok: false, error: { message: messageOf(error) } };
    }
  });
}
