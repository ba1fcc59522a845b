expectSuccess(await harness.streamChat(`@app:${await appName(harness)}`));
