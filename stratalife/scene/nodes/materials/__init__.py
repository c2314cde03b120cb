"""The materials that worlds share. Materials do all that depends on the view, so a look holds from every side."""
