console.log(readSettingsFile(harness));
