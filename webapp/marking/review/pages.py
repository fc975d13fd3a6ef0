"""The review pages. Every address begins with a random token, which only the instructor knows."""

import hmac
import logging
import secrets
import socket
from collections import deque
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.serving import make_server

from webapp.common.errors import SetupError
from webapp.common.system import ROOT
from webapp.common.version import VERSION
from webapp.handout.files import style_sheets
from webapp.marking.classroom import reports
from webapp.marking.classroom.decisions import Decision, decision_in, tidy_comment
from webapp.marking.classroom.notes import note_on_missing_page, standing_notes
from webapp.marking.classroom.rows import StudentRow
from webapp.marking.classroom.tables import as_cell
from webapp.marking.review.desk import Desk, open_desk

blueprint = Blueprint("review", __name__)
HOST = "127.0.0.1"
MAX_COMMENT_LENGTH = 10_000  # Spreadsheets cut a cell at about three times this.
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def serve(folder: Path, port: int, say: Callable[[str], None]) -> None:
    """Serve a folder's review pages until the process is stopped. `say` prints a line."""
    token = secrets.token_urlsafe(24)
    app = create_review_app(folder, token)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise SetupError(f"Cannot use port {port} ({error.strerror}). Leave out --port.") from error
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Its log would repeat the token.
    with listener:
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
        say(f"Review at http://{HOST}:{listener.getsockname()[1]}/{token}/")
        say("Press Ctrl-C to stop.")
        try:
            server.serve_forever()
        finally:
            with open_desk(folder) as desk:
                state = desk.save()
            for notice in (*app.config["TOLD"], *state.notices, *standing_notes(state)):
                say(f"Note: {notice}")


def create_review_app(folder: Path, token: str) -> Flask:
    """Return the application. Raises `SetupError` if the folder cannot be reviewed."""
    app = Flask(__name__, static_folder=None)
    # A notice goes on the next page. Another tab may get that, so it is also printed at the end.
    app.config.update(FOLDER=folder, UNSHOWN=deque(), TOLD=[], MAX_CONTENT_LENGTH=2**20)
    with open_desk(folder) as desk, app.app_context():
        _tell(desk.save().notices)
    app.register_blueprint(blueprint, url_prefix=f"/{token}")

    @app.before_request
    def require_token() -> None:
        if not hmac.compare_digest(request.path.split("/")[1].encode(), token.encode()):
            comment = request.form.get("comment")
            unsaved = f" This comment was not saved: {comment}" if comment else ""
            abort(403, f"Open the address that the review command printed last.{unsaved}")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return app


@blueprint.get("/")
def overview() -> str:
    """List who is left, and then everyone else."""
    with open_desk(current_app.config["FOLDER"]) as desk:
        return _render("list.html", desk, standing_notes=standing_notes(desk.state))


@blueprint.get("/student")
def student() -> str:
    """Show all that a decision on one student needs."""
    with open_desk(current_app.config["FOLDER"]) as desk:
        row = desk.row(request.args.get("id")) or abort(404)
        offered = _offered(desk, row)
        return _student_page(desk, row, offered.cell, offered.comment)


def _offered(desk: Desk, row: StudentRow) -> Decision:
    """Return what the form starts with. Enter alone never replaces a site's grade."""
    if row.is_decided:
        return row.decision
    comment = "" if row.decision.cell else row.decision.comment  # Not one about earlier files.
    if row.has_roster_grade and not row.is_for_gradebook:
        return Decision(None, comment, keeps_grade=True)
    group = (other.decision.mark for other in desk.sharing_work_with(row) if other.is_decided)
    marks = (
        *group,
        row.suggested,
        row.assessment.mark,
        None if row.assessment.programs else row.mark,
    )
    return Decision(next((mark for mark in marks if mark is not None), None), comment)


@blueprint.post("/")
def write_files() -> ResponseReturnValue:
    """Take an edit of decisions.csv into the files to upload."""
    with open_desk(current_app.config["FOLDER"]) as desk:
        _tell(desk.save().notices)
    return redirect(url_for(".overview"), 303)


@blueprint.post("/student")
def decide() -> ResponseReturnValue:
    """Save a decision and go on to the next student, or say why not and keep what was typed."""
    typed, comment = request.form.get("mark", ""), tidy_comment(request.form.get("comment", ""))
    with open_desk(current_app.config["FOLDER"]) as desk:
        row = desk.row(request.args.get("id")) or abort(404)
        try:
            decision = (
                Decision() if "withdraw" in request.form else _decision_of(row, typed, comment)
            )
        except ValueError as error:
            return _student_page(desk, row, typed, comment, str(error)), 400
        changed = _changed_since(request.form.get("version", ""), row)
        if changed and not (row.is_decided and row.decision == decision):
            problem = f"Not saved, as this page was out of date. {changed} Save again to confirm."
            return _student_page(desk, row, typed, comment, problem), 409
        _tell(desk.decide(row, decision))
        if decision.comment and not row.page:
            _tell([note_on_missing_page(row)])
        following = row if "withdraw" in request.form else desk.next_after(row)
    address = url_for(".student", id=following.id) if following else url_for(".overview")
    return redirect(address, 303)


@blueprint.get("/review.css")
def styles() -> Response:
    """Send the style sheets."""
    sheets = style_sheets(*reports.STYLE_SHEETS, "controls")
    return Response(sheets + _file("review.css"), mimetype="text/css")


@blueprint.get("/review.js")
def script() -> Response:
    """Send the script for the keys."""
    return Response(_file("review.js"), mimetype="text/javascript")


@blueprint.errorhandler(SetupError)
@blueprint.errorhandler(OSError)
def cannot_use_folder(error: Exception) -> ResponseReturnValue:
    """Say what to put right. A decision that was being sent is shown, and can be sent again."""
    template = reports.templates().get_template("marking/review/problem.html")
    page = template.render(problem=str(error), typed=request.form, url_for=url_for, version=VERSION)
    return page, 500


def _decision_of(row: StudentRow, typed: str, comment: str) -> Decision:
    """Read a form, or raise `ValueError` with a message."""
    decision = decision_in(typed, comment)
    if decision.mark is None and not (decision.keeps_grade and row.has_roster_grade):
        raise ValueError("Enter a mark from 0 to 100.")
    if len(comment) > MAX_COMMENT_LENGTH:
        raise ValueError(f"A comment may have up to {MAX_COMMENT_LENGTH:,} characters.")
    return decision


def _facts_about(row: StudentRow) -> dict[str, str]:
    """Return what a decision rests on: a sentence on each fact, by a short hash of that fact."""
    mark = as_cell(row.suggested or row.assessment.mark) or "none"
    facts = {
        ("files", row.fingerprint): "The student's files have changed.",
        ("tests", mark): f"The tests now point to the mark: {mark}.",
        ("decision", row.decision): f"The decision is now: {row.decision}.",
        ("roster", row.held): f"The roster now holds: {row.held or 'no grade'}.",
    }
    return {sha256(ascii(fact).encode()).hexdigest()[:8]: text for fact, text in facts.items()}


def _changed_since(version: str, row: StudentRow) -> str:
    """Say what has changed since a form was made. Its version lists the hashes of its facts."""
    return " ".join(text for key, text in _facts_about(row).items() if key not in version)


def _tell(notices: list[str]) -> None:
    """Keep some notices for the next page, and for the terminal."""
    current_app.config["UNSHOWN"] += notices
    current_app.config["TOLD"] += notices


def _student_page(desk: Desk, row: StudentRow, mark: str, comment: str, problem: str = "") -> str:
    """Render one student, with the form filled in."""
    version = "-".join(_facts_about(row))
    form = {"mark": mark, "comment": comment, "problem": problem, "version": version}
    return _render("student.html", desk, row=row, form=form)


def _render(template: str, desk: Desk, **values: Any) -> str:
    """Render a page, with the notices that have not been shown yet."""
    waiting = current_app.config["UNSHOWN"]
    notices = [*(waiting.popleft() for _ in range(len(waiting))), *desk.state.notices]
    values |= {"desk": desk, "notices": notices, "folder": current_app.config["FOLDER"]}
    values |= {"url_for": url_for, "version": VERSION}
    return reports.render(f"marking/review/{template}", desk.results, **values)


def _file(name: str) -> str:
    """Return the review pages' own script or style sheet."""
    return (ROOT / "static/review" / name).read_text(encoding="utf-8")
