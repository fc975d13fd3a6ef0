"""One blueprint for each page. Views do not import each other."""
