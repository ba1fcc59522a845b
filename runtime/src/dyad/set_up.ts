/**
 * Runs the page object's own `setUp*` methods, with each visit to Settings replaced by the IPC calls that it would
 * cause. Options, defaults and order still come from the checkout.
 */

type Step = (...args: never[]) => Promise<unknown>;
type Invoke = <Result>(channel: string, input?: unknown) => Promise<Result>;
type Component = "navigation" | "settings" | "chatActions" | "modelPicker";

export type PageObject = Record<Component, object> & { fakeLlmPort: number };

export interface SetUpTarget {
  /** Once the renderer runs it has cached the settings, so only real clicks can update them. */
  readonly started: boolean;
  invoke: Invoke;
  settle(): Promise<void>;
}

const SWITCHES = {
  toggleAutoApprove: "autoApproveChanges",
  toggleNativeGit: "enableNativeGit",
  toggleAutoFixProblems: "enableAutoFixProblems",
  toggleEnableSelectAppFromHomeChatInput: "enableSelectAppFromHomeChatInput",
};

function shortcuts(invoke: Invoke, fakeLlmPort: number): Record<Component, Record<string, Step>> {
  const read = () => invoke<Record<string, unknown>>("get-user-settings");
  const write = (settings: object) => invoke("set-user-settings", settings);
  const stay = async () => {};

  async function selectModel(wanted: { provider: string; model: string }) {
    const providers = await invoke<{ id: string; name: string }[]>("get-language-model-providers");
    const providerId = providers.find(({ name }) => name === wanted.provider)?.id;
    const models = await invoke<
      { id?: number; type: string; apiName: string; displayName: string }[]
    >("get-language-models", { providerId });
    const model = models.find(({ displayName }) => displayName === wanted.model);
    if (!model) throw new Error(`${wanted.provider} has no model called "${wanted.model}"`);
    const customModelId = model.type === "custom" ? model.id : undefined;
    await write({ selectedModel: { name: model.apiName, provider: providerId, customModelId } });
  }

  const toggles = Object.entries(SWITCHES).map(([method, key]) => [
    method,
    async () => write({ [key]: !(await read())[key] }),
  ]);
  return {
    navigation: { goToSettingsTab: stay, goToAppsTab: stay },
    chatActions: { selectChatMode: (mode: string) => write({ selectedChatMode: mode }) },
    modelPicker: {
      selectModel,
      selectTestModel: () => selectModel({ provider: "test-provider", model: "test-model" }),
    },
    settings: {
      ...Object.fromEntries(toggles),
      setUpTestProvider: () =>
        invoke("create-custom-language-model-provider", {
          id: "testing",
          name: "test-provider",
          apiBaseUrl: `http://localhost:${fakeLlmPort}/v1`,
        }),
      setUpTestModel: () =>
        invoke("create-custom-language-model", {
          providerId: "custom::testing",
          apiName: "test-model",
          displayName: "test-model",
        }),
      setUpDyadProvider: async () =>
        write({
          providerSettings: {
            ...((await read()).providerSettings as object),
            auto: { apiKey: { value: "testdyadkey" } },
          },
          enableDyadPro: true,
          defaultChatMode: "local-agent",
        }),
    },
  };
}

export function shortenSetUp(prototype: object, currentTarget: () => SetUpTarget): void {
  const methods = prototype as Record<string, Step>;
  for (const name of Object.getOwnPropertyNames(prototype)) {
    const original = methods[name];
    if (!name.startsWith("setUp") || !original) continue;
    methods[name] = async function (this: PageObject, ...args) {
      const target = currentTarget();
      if (target.started) return original.apply(this, args);
      const shortened: PageObject = Object.create(this);
      for (const [key, steps] of Object.entries(shortcuts(target.invoke, this.fakeLlmPort))) {
        const component = key as Component;
        shortened[component] = Object.assign(Object.create(this[component]), steps);
      }
      await original.apply(shortened, args);
      return target.settle();
    };
  }
}
