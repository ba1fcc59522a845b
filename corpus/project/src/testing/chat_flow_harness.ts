// The planner reads which options the harness takes. Nothing here runs.
export interface ChatFlowHarnessOptions {
  electronMock: unknown;
  fixtureApp?: string;
  autoApprove?: boolean;
  enableNativeGit?: boolean;
  engine?: boolean;
  selectedModel?: { provider: string; name: string };
  settings?: Record<string, unknown>;
}
