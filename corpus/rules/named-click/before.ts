import { test } from "./helpers/test_helper";

test("Supabase is connected", async ({ po }) => {
  await po.sendPrompt("hi");
  await po.appManagement.startDatabaseIntegrationSetup("supabase");
  await po.appManagement.clickConnectSupabaseButton();
  await po.navigation.clickBackButton();
  await po.sendPrompt("hi");
});
