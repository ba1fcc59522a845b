export const channels = [
  ...["get-app", "create-app", "import-app", "rename-app", "copy-app", "delete-app", "change-app-location"],
  ...["set-custom-apps-folder", "set-context-paths", "edit-app-file", "checkout-version", "revert-version"],
  ...["prompts:create", "supabase:fake-connect-and-set-project"],
];
