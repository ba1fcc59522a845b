import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { LanguageModel } from "ai";
import { eq } from "drizzle-orm";

import { db } from "@/db";
import { language_model_providers as providers } from "@/db/schema";
import type { UserSettings } from "@/lib/schemas";

export function getModel({ selectedModel, enableDyadPro }: UserSettings): LanguageModel {
  const provider = db.select().from(providers).where(eq(providers.id, selectedModel.provider)).get();
  const baseURL = enableDyadPro ? process.env.DYAD_ENGINE_URL : provider?.apiBaseUrl;
  if (!baseURL) {
    throw new Error(
      enableDyadPro ? "DYAD_ENGINE_URL is not set" : `Unknown provider: ${selectedModel.provider}`,
    );
  }
  const apiKey = !enableDyadPro && provider?.envVarName ? process.env[provider.envVarName] : undefined;
  return createOpenAICompatible({ name: "chat", baseURL, apiKey, includeUsage: true })(selectedModel.name);
}

export function addProvider(id: string, apiBaseUrl: string, envVarName: string | null = null): void {
  const conflict = { target: providers.id, set: { apiBaseUrl, envVarName } };
  db.insert(providers).values({ id, apiBaseUrl, envVarName }).onConflictDoUpdate(conflict).run();
}
