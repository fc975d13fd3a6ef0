"""Reads what people type, and the text files that they save."""
