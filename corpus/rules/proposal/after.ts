await approveProposal(harness);
expectSuccess(await harness.streamChat("tc=write-index"));
await rejectProposal(harness);
