"""Series and collections, and the files and tables that they come from."""
