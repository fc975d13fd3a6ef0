"""Tests, their helpers, and the benchmark."""
