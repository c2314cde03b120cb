"""A view of a figure's object, which only reads."""
