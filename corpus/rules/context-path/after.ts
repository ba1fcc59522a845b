await addContextPath(harness, "manual", "src/**");
await removeFirstContextPath(harness, "manual");
