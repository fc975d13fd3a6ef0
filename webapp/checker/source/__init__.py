"""Reads C or C++ source, and checks its functions. Start with `functions.py`."""
