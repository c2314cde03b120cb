"""The search for rules that are worth watching."""
