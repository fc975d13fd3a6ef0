"""Checks a run of a student's program, or its source. Nothing is stored, and nothing is run."""

from typing import Any

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from webapp.advisor.levels import Level
from webapp.checker import compare, coverage, findings
from webapp.checker.forms import CheckForm
from webapp.checker.functions import ParsedProgram, is_source
from webapp.checker.text import MAX_BYTES, TooLargeError, UncheckableError, text_of

blueprint = Blueprint("check", __name__, url_prefix="/check")
MAX_FIELDS = 100
MAX_REQUEST_BYTES = 4 * MAX_BYTES  # Room for the largest text, escaped, and its inputs.


@blueprint.get("/")
def page() -> str:
    """Show the empty form."""
    return _render(CheckForm(request.args))


@blueprint.post("/")
def check() -> ResponseReturnValue:
    """Show the report above the form, which holds the checked text for another try."""
    _refuse_too_much()
    form, upload = CheckForm(request.form), request.files.get("file")
    field_names = {"transcript": "file" if upload else "transcript", "inputs": "inputs"}
    try:
        if upload:  # A file field cannot be filled in again, so its text moves to the box.
            form.transcript.data = text_of(upload.read(MAX_BYTES + 1))
        if not form.validate():
            return _render(form), 400
        return _render(form, file_name=upload.filename if upload else None, **_results(form))
    except UncheckableError as error:
        form[field_names[error.field]].errors = [str(error)]
        return _render(form), 413 if isinstance(error, TooLargeError) else 400


@blueprint.after_request
def allow_back(response: Response) -> Response:
    """Let the browser keep the page for its Back button, since the server keeps nothing."""
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@blueprint.errorhandler(RequestEntityTooLarge)
def too_large(_error: RequestEntityTooLarge) -> ResponseReturnValue:
    """State the limit beside the form."""
    form = CheckForm()
    form.transcript.errors = [str(TooLargeError("1 MB"))]
    return _render(form), 413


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
        return {"functions": ParsedProgram([text]).check(level)}
    report = compare.check(level, text, form.inputs.data or "")
    return {"report": report, "untried": [] if report.differences else coverage.untried(report)}


def _render(form: CheckForm, **results: Any) -> str:
    """Render the page, with the results if there are any."""
    return render_template("checker/check.html", form=form, words=findings, **results)
