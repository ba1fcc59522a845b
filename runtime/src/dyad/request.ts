/** `page.request`, which Dyad's page objects use to talk to the fake GitHub server. */

import { checkOptions, guarded } from "../vitest/index";
import { guardedFetch } from "./network";

function send(method: string) {
  return async (url: string, options: { data?: unknown } = {}) => {
    checkOptions(`request.${method.toLowerCase()}`, options, ["data"]);
    const { data } = options;
    const isJson = data !== undefined && typeof data !== "string";
    const response = await guardedFetch(url, {
      method,
      headers: isJson ? { "content-type": "application/json" } : {},
      body: isJson ? JSON.stringify(data) : data,
    });
    const body = await response.text();
    return guarded("apiResponse", {
      ok: () => response.ok,
      status: () => response.status,
      text: async () => body,
      json: async (): Promise<unknown> => JSON.parse(body),
    });
  };
}

export const request = guarded("apiRequest", { get: send("GET"), post: send("POST") });
