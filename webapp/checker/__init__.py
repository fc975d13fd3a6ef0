"""Compares a run of a program with the right dialogue, and makes the test cases."""
