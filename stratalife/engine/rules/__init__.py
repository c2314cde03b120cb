"""Rules: which cells live in the next generation."""
