import type { ReactNode } from "react";

import type { UserSettings } from "@/lib/schemas";

import type { Store } from "./store";

const TURN_LIMITS = [1, 3, 10];

export function SettingsPage({ store, settings }: { store: Store; settings: UserSettings }): ReactNode {
  const { autoApproveChanges, maxChatTurnsInContext } = settings;
  return (
    <>
      <h2>Settings</h2>
      <p>
        <button
          role="switch"
          aria-checked={autoApproveChanges}
          onClick={() => store.changeSettings({ autoApproveChanges: !autoApproveChanges })}
        >
          Auto-approve
        </button>{" "}
        {autoApproveChanges ? "Changes are applied at once." : "Changes wait for your approval."}
      </p>
      <label htmlFor="turns">Earlier turns sent to the model</label>{" "}
      <select
        id="turns"
        value={maxChatTurnsInContext}
        onChange={(event) => store.changeSettings({ maxChatTurnsInContext: Number(event.target.value) })}
      >
        {TURN_LIMITS.map((limit) => (
          <option key={limit}>{limit}</option>
        ))}
      </select>
    </>
  );
}
