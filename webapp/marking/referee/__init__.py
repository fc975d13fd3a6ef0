"""Plays a student's cherries program on a terminal, and says which rules it keeps.

It knows what it pressed, so it needs none of the program's words. A rule is broken only on
repeated evidence from screens whose reading has been checked against the program's own scores.
"""
