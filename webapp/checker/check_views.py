"""Checks a run of a student's program. Nothing is stored, and nothing is run."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from webapp.advisor.levels import Level
from webapp.checker import compare, findings
from webapp.checker.forms import CheckForm
from webapp.checker.report import Report
from webapp.checker.text import MAX_BYTES, TooLargeError, UncheckableError

blueprint = Blueprint("check", __name__, url_prefix="/check")
MAX_FIELDS = 100
MAX_REQUEST_BYTES = 4 * MAX_BYTES  # Room for the largest text, escaped, and its inputs.


@blueprint.get("/")
def page() -> str:
    """Show the empty form."""
    return _render(CheckForm(request.args))


@blueprint.post("/")
def check() -> ResponseReturnValue:
    """Show the report above the form, which keeps its text for another try."""
    request.max_content_length = request.max_form_memory_size = MAX_REQUEST_BYTES
    if request.mimetype != "multipart/form-data" and request.get_data().count(b"&") > MAX_FIELDS:
        raise RequestEntityTooLarge  # Werkzeug counts only the parts of a multipart form.
    if any(len(text) > MAX_BYTES for text in request.form.values()):
        raise RequestEntityTooLarge  # Too large to be shown again, too.
    form = CheckForm(request.form)
    if not form.validate():
        return _render(form), 400
    upload = request.files.get("file")
    output = upload.read(MAX_BYTES + 1) if upload else form.transcript.data or ""
    try:
        report = compare.check(Level(form.level.data), output, form.inputs.data or "")
    except UncheckableError as error:
        form["file" if upload and error.field == "transcript" else error.field].errors = [
            str(error)
        ]
        return _render(form), 413 if isinstance(error, TooLargeError) else 400
    return _render(form, report, upload.filename if upload else None)


@blueprint.errorhandler(RequestEntityTooLarge)
def too_large(_error: RequestEntityTooLarge) -> ResponseReturnValue:
    """State the limit beside the form."""
    form = CheckForm()
    form.transcript.errors = [str(TooLargeError("1 MB"))]
    return _render(form), 413


def _render(form: CheckForm, report: Report | None = None, file_name: str | None = None) -> str:
    """Render the page, with a report if there is one."""
    return render_template(
        "checker/check.html", form=form, report=report, file_name=file_name, words=findings
    )
