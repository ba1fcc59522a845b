console.log(appFolder(harness, { appName: "shop" }));
