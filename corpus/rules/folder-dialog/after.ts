await startWithoutApp(harness);
// ...
const other = path.join(harness.userDataDir, "other");
stubOpenDialog({ filePaths: [other] });
await chooseAppsFolder(harness);
await createAppInAppsFolder(harness, null);
