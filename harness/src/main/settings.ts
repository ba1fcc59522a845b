import fs from "node:fs";
import path from "node:path";

import { app } from "electron";

import { UserSettingsSchema, type UserSettings } from "@/lib/schemas";

const DEFAULTS: UserSettings = {
  selectedModel: { provider: "none", name: "none" },
  selectedChatMode: "build",
  defaultChatMode: "build",
  autoApproveChanges: false,
  maxChatTurnsInContext: 3,
  enableDyadPro: false,
  workspaceName: "My apps",
};

const settingsFile = (): string => path.join(app.getPath("userData"), "user-settings.json");

export function readSettings(): UserSettings {
  if (!fs.existsSync(settingsFile())) return DEFAULTS;
  return UserSettingsSchema.parse({ ...DEFAULTS, ...JSON.parse(fs.readFileSync(settingsFile(), "utf8")) });
}

export function writeSettings(changes: Partial<UserSettings>): void {
  const settings = UserSettingsSchema.parse({ ...readSettings(), ...changes });
  // Renamed into place, so that another process never reads half a file.
  fs.writeFileSync(`${settingsFile()}.new`, JSON.stringify(settings, null, 2));
  fs.renameSync(`${settingsFile()}.new`, settingsFile());
}
