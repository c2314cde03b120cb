"""Node trees written as formulas."""
