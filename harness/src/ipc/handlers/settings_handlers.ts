import { readSettings, writeSettings } from "@/main/settings";

import { handle } from "../handle";

export function registerSettingsHandlers(): void {
  handle("get-user-settings", readSettings);

  handle("set-user-settings", (changes) => {
    writeSettings(changes);
    return readSettings();
  });
}
