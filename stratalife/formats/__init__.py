"""Reading and writing file formats and notations: patterns, rules, colours and tables."""
