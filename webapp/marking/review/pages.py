"""The review pages. Every address begins with a random token, which only the instructor knows."""

import hmac
import logging
import secrets
import socket
import textwrap
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from flask import (
    Blueprint,
    Flask,
    Response,
    abort,
    current_app,
    flash,
    get_flashed_messages,
    redirect,
    request,
    url_for,
)
from flask.typing import ResponseReturnValue
from werkzeug.serving import make_server

from webapp.common.errors import SetupError
from webapp.common.system import ROOT
from webapp.common.version import VERSION
from webapp.handout.files import style_sheets
from webapp.marking.classroom import templates
from webapp.marking.classroom.decisions import NO_DECISION, Decision, tidy_comment
from webapp.marking.classroom.gradebook import needs_fresh_roster
from webapp.marking.classroom.notes import standing_notes
from webapp.marking.classroom.reports import GRADEBOOK
from webapp.marking.classroom.rows import StudentRow, own_decision
from webapp.marking.review.decision_form import (
    DecisionForm,
    changes_since,
    decision_from,
    offered,
    version_of,
)
from webapp.marking.review.reviewing import ClassUnderReview

blueprint = Blueprint("review", __name__)
HOST = "127.0.0.1"
# Flask keeps flashed messages in a cookie, which holds only 4 KB. The terminal gets them whole.
NOTICES_FLASHED, FLASH_LENGTH = 3, 300
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}

Say = Callable[[str], None]  # Prints a line in the terminal.


def serve(folder: Path, port: int, say: Say) -> None:
    """Serve a folder's review pages until the process is stopped."""
    token, review = secrets.token_urlsafe(24), ClassUnderReview(folder)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SetupError(f"Cannot use port {port} ({error.strerror}). Leave out --port.") from error
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Its log would repeat the token.
    with listener:
        with review.opened():
            notices = review.save_all()
        app = create_review_app(review, token, say)
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
        try:
            say(f"Review at http://{HOST}:{listener.getsockname()[1]}/{token}/")
            say("Press Ctrl-C to stop.")
            _print_notes(notices, say)
            server.serve_forever()
        finally:
            with review.opened():
                _print_notes([*review.save_all(), *standing_notes(review.state, folder)], say)


def create_review_app(review: ClassUnderReview, token: str, say: Say) -> Flask:
    """Return the application."""
    app = Flask(__name__, static_folder=None)
    app.config.update(
        SECRET_KEY=token,
        SESSION_COOKIE_NAME="review",
        SESSION_COOKIE_PATH=f"/{token}",
        MAX_CONTENT_LENGTH=2**20,
    )
    app.extensions.update(review=review, say=say)
    app.register_blueprint(blueprint, url_prefix=f"/{token}")
    app.add_url_rule("/review.css", view_func=styles)
    app.add_url_rule("/review.js", view_func=script)

    @app.before_request
    def require_token() -> ResponseReturnValue | None:
        has_token = hmac.compare_digest(request.path.split("/")[1].encode(), token.encode())
        if has_token or request.endpoint in ("styles", "script"):
            return None
        return _page_without_class("old_address.html"), 403

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return app


def styles() -> Response:
    """Send the style sheets."""
    sheets = style_sheets(*templates.STYLE_SHEETS, "controls", "review/review")
    return Response(sheets, mimetype="text/css")


def script() -> Response:
    """Send the script for the keys."""
    return Response((ROOT / "static/review/review.js").read_bytes(), mimetype="text/javascript")


@blueprint.get("/")
def overview() -> str:
    """List who is left, and then everyone else."""
    with _opened() as review:
        if needs_fresh_roster(review.state.results) and GRADEBOOK in review.state.results.written:
            _tell(review.save_all())  # The roster has grown too old while the review was open.
        return _page("list.html", review, notes=standing_notes(review.state, review.folder.path))


@blueprint.post("/")
def write_files() -> ResponseReturnValue:
    """Bring the files to upload up to date."""
    with _opened() as review:
        _tell(review.save_all())
    return redirect(url_for(".overview"), 303)


@blueprint.get("/student")
def student() -> str:
    """Show all that a decision on one student or group needs."""
    with _opened() as review:
        row = _asked_row(review)
        return _student_page(review, row, offered(row, review.state.results))


@blueprint.post("/student")
def decide() -> ResponseReturnValue:
    """Save a decision and go on to the next student, or say why not and keep what was typed."""
    form = DecisionForm(request.form.get("mark", ""), tidy_comment(request.form.get("comment", "")))
    with _opened() as review:
        row = _asked_row(review)
        try:
            decision = NO_DECISION if "withdraw" in request.form else decision_from(form, row)
        except ValueError as error:
            return _student_page(review, row, form._replace(problem=str(error))), 400
        changes = changes_since(request.form.get("version", ""), row)
        if changes and not (row.winning.is_decided and row.decision == decision):
            problem = f"Not saved, as this page was out of date. {changes} Save again to confirm."
            return _student_page(review, row, form._replace(problem=problem)), 409
        notices = review.decide(row, decision)
        _confirm(row, decision)
        _tell(notices)
        following = review.next_after(row) if decision else row
    address = url_for(".student", id=following.id) if following else url_for(".overview")
    return redirect(address, 303)


@blueprint.errorhandler(SetupError)
@blueprint.errorhandler(OSError)
def cannot_use_folder(error: Exception) -> ResponseReturnValue:
    """Say what to put right. A decision that was being sent is shown, and can be sent again."""
    return _page_without_class("problem.html", problem=str(error)), 500


def _opened() -> AbstractContextManager[ClassUnderReview]:
    """Open the class for one request."""
    review: ClassUnderReview = current_app.extensions["review"]
    return review.opened()


def _asked_row(review: ClassUnderReview) -> StudentRow:
    """Return the row that the address names. A new roster may have given it another id."""
    row = review.state.rows.get(request.args.get("id", ""))
    return row or abort(Response(_page_without_class("old_address.html"), 404))


def _confirm(row: StudentRow, decision: Decision) -> None:
    """Say on the next page whose decision was saved."""
    name = textwrap.shorten(row.name, FLASH_LENGTH)
    flash(f"Saved for {name}: {decision.cell}." if decision else f"Withdrawn for {name}.", "saved")


def _tell(notices: list[str]) -> None:
    """Print some notices, and put the first of them on the next page too."""
    _print_notes(notices, current_app.extensions["say"])
    for notice in notices[:NOTICES_FLASHED]:
        flash(textwrap.shorten(notice, FLASH_LENGTH))
    if len(notices) > NOTICES_FLASHED:
        flash(f"The terminal has all {len(notices)} notes.")


def _print_notes(notes: Iterable[str], say: Say) -> None:
    """Print some notes in the terminal."""
    for note in notes:
        say(f"Note: {note}")


def _student_page(review: ClassUnderReview, row: StudentRow, form: DecisionForm) -> str:
    """Render one student or group, with the form filled in."""
    own = own_decision(row.id, review.state.results)
    return _page("student.html", review, row=row, own=own, form=form, form_version=version_of(row))


def _page(template: str, review: ClassUnderReview, **values: Any) -> str:
    """Render a page about the class."""
    values |= {"review": review, "url_for": url_for, "version": VERSION}
    values["messages"] = get_flashed_messages(with_categories=True)
    return templates.render(f"marking/review/{template}", review.state.results, **values)


def _page_without_class(template: str, **values: Any) -> str:
    """Render a page that shows nothing but what the browser has just sent."""
    values |= {"typed": request.form, "id": request.args.get("id", ""), "version": VERSION}
    return templates.environment().get_template(f"marking/review/{template}").render(values)
