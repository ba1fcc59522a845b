"""Rules map one resolved call to harness code, or to the reason why there is none."""
