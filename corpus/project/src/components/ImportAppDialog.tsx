export const AI_RULES_PROMPT = "Write down the rules of this app.";
