await saveSecurityRules(harness, "No eval");
chat = await runSecurityReview(harness);
