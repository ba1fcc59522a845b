/** What the suite asks of a target, whether the runner started it or not. */

import { createIpcRenderer, httpTransport } from "../../src/bridge/ipc_renderer";

export const FIXTURE_MARKER = "E2E Contract Ready";
export const FAKE_MODEL = { provider: "testing", name: "test-model" };
export const RESET_CHANNEL = "test:reset";

/** Refuses a target that may hold someone's work or reach a real model. It only reads. */
export async function preflight(baseUrl: string): Promise<void> {
  const refusal = (reason: string): Error => new Error(`Refusing to test ${baseUrl}: ${reason}.`);
  const settings = await createIpcRenderer(httpTransport(baseUrl))
    .invoke("get-user-settings")
    .catch((error: Error) => Promise.reject(refusal(`it gave no settings (${error.message})`)));
  if (settings?.workspaceName !== FIXTURE_MARKER) {
    throw refusal(`its title bar does not show "${FIXTURE_MARKER}"`);
  }
  const { provider, name } = settings.selectedModel;
  if (provider !== FAKE_MODEL.provider || name !== FAKE_MODEL.name) {
    throw refusal(`its model is ${provider}/${name}, not the fake ${FAKE_MODEL.provider}/${FAKE_MODEL.name}`);
  }
}

/** Has the target drop its data and start again from the seed. */
export async function resetTarget(baseUrl: string): Promise<{ userDataDir: string }> {
  return (await httpTransport(baseUrl)(RESET_CHANNEL, undefined, () => {})) as { userDataDir: string };
}
