"""Tools for the course: compare a program's output, make test cases, and run a local program."""
