"""The instructor's own pages, on which the marks that need a person are decided.

They are no part of the class's server, and run no student's code. `reviewing.py` reads and saves
the decisions, `decision_form.py` says what the form offers and accepts, and `pages.py` shows both.
"""
