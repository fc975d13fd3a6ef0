"""The test cases, to read and to download."""

import io
import stat
import time
import zipfile

from flask import Blueprint, render_template, request, send_file
from flask.typing import ResponseReturnValue

from webapp.advisor.levels import Level
from webapp.checker.cases import RULING_NOTE, cases_for, files_of
from webapp.checker.forms import CasesForm

blueprint = Blueprint("cases", __name__, url_prefix="/cases")


@blueprint.get("/")
def page() -> str:
    """List a level's cases."""
    form = CasesForm(request.args)
    cases = cases_for(Level(form.level.data), form.seed.data) if form.validate() else ()
    return render_template("checker/cases.html", form=form, cases=cases, ruling_note=RULING_NOTE)


@blueprint.get("/cases.zip")
def download() -> ResponseReturnValue:
    """Send the same files that `blackjack-lab cases` writes."""
    form = CasesForm(request.args)
    if not form.validate():
        return page(), 400
    level, seed = Level(form.level.data), form.seed.data
    name = f"{level}-cases" + ("" if seed is None else f"-{seed}")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for file_name, text in files_of(cases_for(level, seed)).items():
            entry = zipfile.ZipInfo(f"{name}/{file_name}", time.localtime()[:6])
            entry.external_attr = (stat.S_IFREG | 0o644) << 16  # An autograder's user can read it.
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    packed.seek(0)
    return send_file(packed, "application/zip", as_attachment=True, download_name=f"{name}.zip")
