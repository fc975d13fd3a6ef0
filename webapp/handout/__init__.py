"""What students are handed: the task, a starter and a self-test. Nothing here runs a program.

`tasks.py` adds the instructor's words to a task, and `function_tests.py` says what each function
must do. `files.py` fills those tests and the test cases into the C templates in `c/`. `mark` builds
its own function tests from the same `calls.c`, so it judges each call as the self-test does.
"""
