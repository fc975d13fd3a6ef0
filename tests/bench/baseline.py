"""The least that Flask can do: a counter in the signed cookie, one CSRF form, a tiny template."""

from flask import Flask, redirect, render_template, session
from flask_wtf import FlaskForm
from jinja2 import DictLoader

from webapp.hosting import listener, server

PAGE = '<p>{{ count }}</p><form method="post">{{ form.csrf_token }}<button>Add</button></form>'

app = Flask(__name__)
app.secret_key = "only for the benchmark"
app.config["DATABASE_PATHS"] = ("/cherries/",)  # So that it gets the same threads as our game.
app.jinja_loader = DictLoader({"page.html": PAGE})


@app.route("/cherries/", methods=["GET", "POST"])
def counter():
    form = FlaskForm()
    if form.validate_on_submit():
        session["count"] = session.get("count", 0) + 1
        return redirect("/cherries/", 303)
    return render_template("page.html", form=form, count=session.get("count", 0))


if __name__ == "__main__":
    socket = listener.listen("127.0.0.1", "0")
    print(listener.address_of(socket, ""), flush=True)
    server.run(app, socket, server.default_workers())
