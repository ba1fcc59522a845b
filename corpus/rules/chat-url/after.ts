const id = chatUrl(harness).split("id=")[1];
