"""The pages /check/ and /cases/. They store nothing, and run no student's code."""

import zlib
from typing import Any, NamedTuple

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge
from wtforms import FileField, Form, TextAreaField
from wtforms.validators import NumberRange, Optional

from webapp.advisor.assignment import Level
from webapp.advisor.forms import level_field
from webapp.checker.cases import MAX_SEED, RULING_NOTE, cases_for, files_of, untried_situations
from webapp.checker.comparison import Verdict, wording
from webapp.checker.paste.runs import check_paste
from webapp.checker.paste.text import MAX_BYTES, is_source, text_of
from webapp.checker.refusals import CherriesError, TooLargeError, UncheckableError
from webapp.checker.source.functions import CAVEAT, check_source
from webapp.web.downloads import zip_download
from webapp.web.fields import WholeNumberField

check = Blueprint("check", __name__, url_prefix="/check")
cases = Blueprint("cases", __name__, url_prefix="/cases")
QUOTED_DOUBTS = 50  # How many of the lines in doubt are shown.
MAX_FIELDS = 100
MAX_REQUEST_BYTES = 4 * MAX_BYTES  # Room for the largest text, escaped, and its inputs.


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


class VerdictBox(NamedTuple):
    """The box at the top of a report."""

    verdict: Verdict
    tone: str  # The CSS class that colours it.
    headline: str
    remarks: list[str]


@check.get("/", endpoint="page")
def check_page() -> str:
    """Show the empty form."""
    return _render(CheckForm(request.args))


@check.post("/")
def submit() -> ResponseReturnValue:
    """Show the report above the form, which holds the checked text for another try."""
    _refuse_too_much()
    form, upload = CheckForm(request.form), request.files.get("file")
    unchecked_file = upload.filename if upload and _is_paste_newer(form) else None
    upload = None if unchecked_file else upload
    field_names = {"transcript": "file" if upload else "transcript", "inputs": "inputs"}
    try:
        if upload:  # A file field cannot be filled in again, so its text moves to the box.
            saved = upload.read(MAX_BYTES + 1)
            form.transcript.data = text_of(saved, file_name=upload.filename or "")
        if not form.validate():
            return _render(form), 400
        file_name = upload.filename if upload else None
        return _render(form, file_name=file_name, unchecked_file=unchecked_file, **_results(form))
    except UncheckableError as error:
        form[field_names[error.field]].errors = [str(error)]
        status = 413 if isinstance(error, TooLargeError) else 400
        return _render(form, is_cherries=isinstance(error, CherriesError)), status


@check.after_request
def allow_back(response: Response) -> Response:
    """Let the browser keep the page for its Back button, since the server keeps nothing."""
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@check.errorhandler(RequestEntityTooLarge)
def too_large(_error: RequestEntityTooLarge) -> ResponseReturnValue:
    """State the limit beside the form."""
    form = CheckForm()
    form.transcript.errors = [str(TooLargeError("1 MB"))]
    return _render(form), 413


def _is_paste_newer(form: CheckForm) -> bool:
    """Both a file and a text were sent. Say whether the text was edited after the file was chosen.

    After Back, a browser still holds the file of the last check. So the form has the fingerprint of
    the text that its box was shown with, or "any" if a file has been chosen since.
    """
    text, shown = form.transcript.data or "", request.form.get("box_fingerprint", "any")
    return bool(text.strip()) and shown not in ("any", _fingerprint(text))


def _fingerprint(text: str) -> str:
    """Return a short name for a text, whatever its line ends are."""
    lines = "\n".join(text.strip().splitlines())
    return f"{zlib.crc32(lines.encode(errors='replace')):x}"


def _refuse_too_much() -> None:
    """Refuse a request that would take long to parse, or to show again."""
    request.max_content_length = request.max_form_memory_size = MAX_REQUEST_BYTES
    if request.mimetype != "multipart/form-data" and request.get_data().count(b"&") > MAX_FIELDS:
        raise RequestEntityTooLarge  # Werkzeug counts only the parts of a multipart form.
    if any(len(text) > MAX_BYTES for text in request.form.values()):
        raise RequestEntityTooLarge


def _results(form: CheckForm) -> dict[str, Any]:
    """Check the functions of a source, or else the dialogue of a run."""
    level, text = Level(form.level.data), text_of(form.transcript.data or "")
    if is_source(text):
        source = check_source(level, text)
        tone = Verdict.DIFFERS if source.wrong else "unsure"  # Only a run can show a pass.
        box = VerdictBox(source.verdict, tone, source.headline, [*source.remarks, CAVEAT])
        return {"box": box, "source": source}
    report = check_paste(level, text, form.inputs.data or "")
    tone = "unsure" if wording.is_unsure(report) else report.verdict
    mistakes, unshown = wording.mistakes(report, wording.MISTAKES_SHOWN)
    remarks = wording.remarks(report)
    if mistakes:
        more = f" The first {len(mistakes)} mistakes follow, and there are {unshown} more."
        remarks.append(wording.LEGEND + (more if unshown else ""))
    elif tone == Verdict.MATCH:
        remarks.append(f"Every line is right for these {len(report.answers)} answers.")
    return {
        "box": VerdictBox(report.verdict, tone, wording.headline(report), remarks),
        "report": report,
        "mistakes": mistakes,
        "doubts": wording.quoted_doubts(report, QUOTED_DOUBTS),
        "untried": untried_situations(report) if report.verdict is Verdict.MATCH else [],
    }


def _render(form: CheckForm, **results: Any) -> str:
    """Render the page, with the results if there are any."""
    results["box_fingerprint"] = _fingerprint(form.transcript.data or "")
    return render_template("checker/check.html", form=form, **results)


@cases.get("/", endpoint="page")
def cases_page() -> str:
    """List a level's cases."""
    form = CasesForm(request.args)
    listed = cases_for(Level(form.level.data), form.seed.data) if form.validate() else ()
    return render_template("checker/cases.html", form=form, cases=listed, ruling_note=RULING_NOTE)


@cases.get("/cases.zip")
def download() -> ResponseReturnValue:
    """Send the same files that `blackjack-lab cases` writes."""
    form = CasesForm(request.args)
    if not form.validate():
        return cases_page(), 400
    level, seed = Level(form.level.data), form.seed.data
    name = f"{level}-cases" + ("" if seed is None else f"-{seed}")
    return zip_download(name, files_of(cases_for(level, seed)))
