expectSuccess(
  await harness.streamChat("hi", {
    attachments: [...attachFiles("e2e-tests/fixtures/notes.txt", "upload-to-codebase")],
  }),
);
