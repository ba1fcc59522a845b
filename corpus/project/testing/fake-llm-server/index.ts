export const catalog = {
  providers: [
    { id: "openai", displayName: "OpenAI" },
    { id: "anthropic", displayName: "Anthropic" },
  ],
  modelsByProvider: {
    openai: [{ apiName: "gpt-5", displayName: "GPT 5" }],
    anthropic: [{ apiName: "agent-large", displayName: "Agent Large" }],
    azure: [{ apiName: "gpt-5-hosted", displayName: "Hosted GPT 5" }],
  },
};
