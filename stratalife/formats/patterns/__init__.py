"""Pattern files, and the library of well-known patterns."""
