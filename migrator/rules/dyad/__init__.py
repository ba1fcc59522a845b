"""Rules for the chat-flow vocabulary: Dyad's page objects, and those of any app that keeps their names."""
