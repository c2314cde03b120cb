"""Materials. They do all that depends on the view, so that the look holds from every side."""
