"""How each world is drawn and filmed. Each has a folder, named by its key."""
