"""Writing node trees as Python formulas."""
