"""The cells of each world, and who neighbours whom."""
