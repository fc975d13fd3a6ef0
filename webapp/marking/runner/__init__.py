"""Builds and runs a student's program within limits. It knows nothing of either game.

`run_on_terminal` in `terminal.py` and `run_piped` in `pipe.py` both return a `Run` from `runs.py`.
They may only be called inside a worker process from `processes.py`, which ends everything that a
program has started. `monitor.py` watches a running program. `building.py` compiles one, in the
sandbox of `sandbox.py`. A command that the user gives is wrapped by `confinement.py` instead.
"""
