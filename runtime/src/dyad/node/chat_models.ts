/** The provider forms and the model picker, through the handlers that they call. */
import { expect } from "vitest";

import type { ChatFlowHarness } from "@/testing/chat_flow_harness";

import { invoke, updateSettings } from "./chat_ipc";

interface Offered {
  displayName: string;
  apiName?: string;
  modelName?: string;
  type?: string;
  id?: number;
}

/** Adds the test provider and its model as Settings does, in place of the harness's, and picks them. */
export async function setUpTestModel(harness: ChatFlowHarness): Promise<void> {
  await invoke(harness, "delete-custom-language-model-provider", { providerId: "testing" });
  const provider = { id: "testing", name: "test-provider", apiBaseUrl: `${harness.fakeLlmUrl}/v1` };
  await invoke(harness, "create-custom-language-model-provider", provider);
  const providerId = "custom::testing";
  const model = { apiName: "test-model", displayName: "test-model" };
  await invoke(harness, "create-custom-language-model", { providerId, ...model });
  expect(await invoke(harness, "get-language-models", { providerId })).toMatchObject([model]);
  await selectModel(harness, providerId, model.displayName);
}

async function offeredBy(harness: ChatFlowHarness, provider: string): Promise<Offered[]> {
  const providers = await invoke<{ id: string; type: string }[]>(
    harness,
    "get-language-model-providers",
  );
  const listed = providers.find(({ id }) => id === provider);
  if (!listed) return [];
  return listed.type === "local"
    ? (await invoke(harness, `local-models:list-${provider}`)).models
    : (await invoke(harness, "get-language-models-by-providers"))[provider];
}

/** Picks a model by the name that the picker shows. */
export async function selectModel(
  harness: ChatFlowHarness,
  provider: string,
  shown: string,
): Promise<void> {
  const model = (await offeredBy(harness, provider)).find(
    ({ displayName }) => displayName.toLowerCase() === shown.toLowerCase(),
  );
  if (!model) throw new Error(`The picker offers no model "${shown}" of ${provider}`);
  const name = model.apiName ?? model.modelName;
  const customModelId = model.type === "custom" ? model.id : undefined;
  await updateSettings(harness, { selectedModel: { provider, name, customModelId } });
}
