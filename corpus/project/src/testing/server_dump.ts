export interface ServerDumpOptions {
  type?: "all-messages" | "last-message" | "request";
  dumpIndex?: number;
  maskModel?: boolean;
  maskToolDescriptions?: boolean;
}
