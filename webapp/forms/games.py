"""The forms of the two games."""

from collections.abc import Mapping
from types import MappingProxyType

from wtforms import Form, StringField
from wtforms.validators import Length, NumberRange

from webapp.forms.fields import WholeNumberField
from webapp.rules.cards import MAX_DEAL_LENGTH
from webapp.rules.cherries import MAX_POT, MIN_POT
from webapp.rules.questions import QUESTIONS, Answer, Question, as_shown


class AnswerForm(Form):
    """What the forms of the advisor's questions have in common."""

    answer: WholeNumberField

    def verdict(self) -> Answer:
        """Return what the dialogue gets: the text as shown, and the number if it is valid."""
        typed = self.answer.raw_data[0] if self.answer.raw_data else ""
        return Answer(as_shown(typed), self.answer.data if self.validate() else None)


def _form_for(question: Question) -> type[AnswerForm]:
    """Make the form that enforces one question's bounds, with its exact error line."""

    class QuestionForm(AnswerForm):
        answer = WholeNumberField(
            validators=[NumberRange(question.lowest, question.highest, question.error)]
        )

    return QuestionForm


ANSWER_FORMS: Mapping[Question, type[AnswerForm]] = MappingProxyType(
    {question: _form_for(question) for question in QUESTIONS}
)


class StartForm(Form):
    """The choices at the start of a game of cherries."""

    cherries = WholeNumberField(
        "Cherries each",
        [NumberRange(MIN_POT, MAX_POT, "Enter a whole number from %(min)d to %(max)d.")],
    )
    deal = StringField(
        "Deal code (optional)",
        [Length(max=MAX_DEAL_LENGTH, message="A deal code has at most %(max)d characters.")],
        filters=[lambda text: (text or "").strip()],
    )
