"""Marks a whole class: finds the submissions, assesses each, and writes the results."""
