"""Reading the user's text, pictures and objects. None of those is changed."""
