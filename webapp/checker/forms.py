"""The forms of the course tools."""

from wtforms import FileField, Form, TextAreaField
from wtforms.validators import NumberRange, Optional

from webapp.advisor.fields import level_field
from webapp.checker.cases import MAX_SEED
from webapp.web.fields import WholeNumberField


class CheckForm(Form):
    """A run of a student's program."""

    level = level_field()
    transcript = TextAreaField("Paste a run of your program, or its C source")
    file = FileField("Or upload it")
    inputs = TextAreaField("Inputs, if they were piped in")


class CasesForm(Form):
    """Which test cases are wanted."""

    level = level_field()
    seed = WholeNumberField(
        "Seed for random cases",
        [Optional(), NumberRange(0, MAX_SEED, f"Use a whole number from 0 to {MAX_SEED}.")],
    )
