"""What the player sees when a request cannot be met: what happened, and the way back."""

from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import BadHost, HTTPException, ServiceUnavailable

from webapp.blackjack import IllegalMoveError
from webapp.sessions.database import ConflictError, UnavailableError
from webapp.web import moves, stored_games
from webapp.web.browser_memory import Note

blueprint = Blueprint("errors", __name__)

# The gateway sets this key in the WSGI environment, to say what it gave up waiting for.
TIMED_OUT = "blackjack.timed_out"

EXPLANATIONS = {
    404: ("There is no such page", "Check the address. Your games are as you left them."),
    405: ("This address cannot be used that way", "Nothing changed. Use the buttons on the page."),
    503: (
        "The checker is busy",
        "Your text was not checked. In a moment, reload this page to send it again, or go Back.",
    ),
    500: (
        "Something went wrong",
        "The fault is the server's, and is in its log. Please try again.",
    ),
}
NO_COOKIE = (
    "Your browser sent no cookie",
    "Nothing changed. One cookie tells your games from everyone else's. If cookies are blocked, "
    "allow them for this site. If your games were just forgotten, go back and start a new one.",
)
WRONG_TOKEN = (
    "That form could not be verified",
    "Nothing changed. The form came from another site, or from games that have been deleted. "
    "Go back for a fresh one.",
)
UNAVAILABLE = (
    "Games cannot be saved or loaded just now",
    "The server's database is busy, full or restarting, so your last move is not confirmed. "
    "All earlier moves are safe. Go back in a moment, and if this goes on, tell your instructor.",
)


def refuse_if_timed_out() -> None:
    """Answer for a request that the server has given up on, without doing its work."""
    match request.environ.get(TIMED_OUT):
        case "database" if request.endpoint != "home.page":
            raise UnavailableError("it did not answer in time: it is hung, locked or overloaded")
        case "checker":
            raise ServiceUnavailable(retry_after=2)


@blueprint.app_errorhandler(ConflictError)
def stale_move(_error: ConflictError) -> ResponseReturnValue:
    """Show the current game to a form that was too late."""
    return _game_with(Note.STALE)


@blueprint.app_errorhandler(IllegalMoveError)
def illegal_move(_error: IllegalMoveError) -> ResponseReturnValue:
    """Show the current game after a move that the rules refuse."""
    return _game_with(Note.ILLEGAL)


@blueprint.app_errorhandler(CSRFError)
def failed_csrf_check(_error: CSRFError) -> ResponseReturnValue:
    """Explain a refused form. The usual cause is a blocked cookie."""
    heading, text = WRONG_TOKEN if stored_games.stored_session().has_sent_cookie else NO_COOKIE
    return _page(heading, text), 400


@blueprint.app_errorhandler(UnavailableError)
def database_unavailable(error: UnavailableError) -> ResponseReturnValue:
    """Admit that the move is not confirmed, and tell the host why."""
    log_outage(error)
    return _page(*UNAVAILABLE), 503, {"Retry-After": "5"}


@blueprint.app_errorhandler(BadHost)
def bad_host(_error: BadHost) -> ResponseReturnValue:
    """Answer in plain text, since Flask cannot build a page's links without a valid host."""
    return "The Host header is not valid.\n", 400, {"Content-Type": "text/plain"}


@blueprint.app_errorhandler(413)
def too_large(_error: HTTPException) -> ResponseReturnValue:
    """Name the limit."""
    limit = current_app.config["MAX_CONTENT_LENGTH"] // 1024
    text = f"A form can send up to {limit} KB. The server refused this one, so nothing changed."
    return _page("That was too large", text), 413


@blueprint.app_errorhandler(HTTPException)
def http_error(error: HTTPException) -> ResponseReturnValue:
    """Give every other error a page in the site's own words and look."""
    status = error.code or 500
    heading, text = EXPLANATIONS.get(status, (error.name, "Nothing changed."))
    return _page(heading, text), status, error.get_headers()


def log_outage(error: UnavailableError) -> None:
    """Tell the host the cause: once, and not for every request."""
    if current_app.extensions["store"].outage.should_log():
        current_app.logger.error("The database is unavailable: %s", error)


def _game_with(note: Note) -> ResponseReturnValue:
    """Lead back to the game. Flask has no handler for an error within a handler, so this does."""
    try:
        response = moves.back_to_game(note)
        # This may confirm a move that was sent twice, whose first try still waits for the disk.
        current_app.extensions["store"].database.wait_for_disk()
        return response
    except UnavailableError as error:
        return database_unavailable(error)


def _page(heading: str, text: str) -> str:
    """Render an error, with a link to the page that the request belonged to."""
    has_page = f"{request.blueprint}.page" in current_app.view_functions
    back = moves.page_address() if has_page else None
    return render_template("web/error.html", heading=heading, text=text, back=back)
