"""Whatever an instructor does in a term, in any order, harms no grade and loses no decision."""

import random
from itertools import count
from types import SimpleNamespace

import pytest

from tests.support.marks import (
    ONE_SLIP,
    TIE_LOSES,
    TWO_CARDS,
    column,
    mark,
    saved,
    table,
)
from tests.support.review import Tab
from tests.support.sites import Canvas, Enrolled, Moodle
from webapp.marking.classroom import gradebook, pipeline

pytestmark = pytest.mark.usefixtures("stored_findings")
STEPS = 25


class Term:
    """An instructor, and what they may rely on. Every typed mark differs from all others."""

    def __init__(self, folder, site, seed):
        self.folder, self.out, self.site = folder, folder / "out", site
        self.random, self.serial = random.Random(seed), count(1)
        self.decisions = {}  # By id: the mark and the comment.
        self.changed_on_site = {}  # By id: a grade that is later than every decision for them.
        self.private_comments = {}  # Each with the id of the only student who may read it.
        self.copies = []  # Of decisions.csv, as a spreadsheet may hold them.
        self.add_late_work(first_option="--overwrite")

    def run_mark(self, files=None, *options, roster=None):
        status, _, stderr = mark(self.folder, files, *(options or ["--update"]), roster=roster)
        assert status == 0, stderr

    def any_student(self):
        return self.random.choice([*self.site.students])

    def give_fresh_roster(self):
        self.run_mark(roster=self.site.roster())

    def add_late_work(self, first_option="--update"):
        program = self.random.choice([TWO_CARDS, ONE_SLIP, TIE_LOSES])
        self.site.hand_in(self.any_student(), f"{program}// {next(self.serial)}\n")
        is_fresh = first_option != "--update" or self.random.random() < 0.5
        self.run_mark(self.site.download(), first_option, roster=is_fresh and self.site.roster())

    def decide_on_the_pages(self):
        id_ = self.any_student()
        tab, key, members = Tab(self.out, id_), str(id_), [id_]
        if tab.page.select("p#group a") and self.random.random() < 0.6:
            tab.follow("p#group a")
            key = f"group {self.site.students[id_].group}"
            members = [int(link["href"].rpartition("=")[2]) for link in tab.page.select("#group a")]
            gets = [
                " gets this mark" in " ".join(li.text.split())
                for li in tab.page.select("#group li")
            ]
            members = [member for member, does in zip(members, gets, strict=True) if does]
        assert tab.save(*self.new_decision(key, members)).status == 200

    def decide_in_a_spreadsheet(self):
        if str(id_ := self.any_student()) not in self.decisions:
            rows = [[*row.values()] for row in table(self.out / "decisions.csv")]
            rows.append([id_, *self.new_decision(str(id_), [id_])])
            saved(self.out / "decisions.csv", [["id", "mark", "comment"], *rows])
            self.run_either_command()

    def new_decision(self, key, students):
        number = next(self.serial)
        self.decisions[key] = str(number), f"Comment {number}."
        if key.isdigit():
            self.private_comments[f"Comment {number}."] = int(key)
        for student in students:
            self.changed_on_site.pop(student, None)
        return self.decisions[key]

    def change_a_grade_on_the_site(self):
        self.site.set_grade(id_ := self.any_student(), grade := 60.5 + next(self.serial) / 4)
        self.changed_on_site[id_] = grade
        if isinstance(self.site, Canvas):  # It cannot protect a change from a roster of that day.
            self.site.wait(hours=25)

    def lock_a_grade(self):
        self.site.students[self.any_student()].is_locked ^= True

    def open_a_spreadsheet(self):
        self.copies.append((self.out / "decisions.csv").read_bytes())

    def save_an_older_spreadsheet(self):
        if self.copies:
            (self.out / "decisions.csv").write_bytes(self.random.choice(self.copies))
            self.run_either_command()

    def run_either_command(self):
        self.random.choice([self.run_mark, Tab(self.out).finish_files])()

    def upload(self):
        before = self.site.grades
        self.run_either_command()
        self.site.upload(self.out)
        assert all(self.site.grades[name] is not None for name in before if before[name])

    def check(self):
        in_file = {r["id"]: (r["mark"], r["comment"]) for r in table(self.out / "decisions.csv")}
        assert in_file == self.decisions
        for id_, student in self.site.students.items():
            assert student.grade == self.changed_on_site.get(id_, student.grade)
            assert student.comment == "Typed on the site"
            seen = b"".join(student.feedback.values()).decode()
            assert {
                self.private_comments[text] for text in self.private_comments if text in seen
            } <= {id_}

    def check_that_every_settled_mark_arrives(self):
        for student in self.site.students.values():
            student.is_locked = False
        self.give_fresh_roster()
        self.upload()
        marks, statuses = column(self.out, "mark"), column(self.out, "status")
        for name in (name for name in marks if statuses[name] in ("marked", "decided")):
            assert self.site.grades[name] == float(marks[name])
        self.give_fresh_roster()
        left = (self.out / "gradebook.csv").read_text()
        assert not [name for name in marks if name in left], "it repeats a grade of the roster"


def site_of(kind):
    groups = ["Red", "Red", "Red", "Blue"] if kind == "Moodle with groups" else [""] * 4
    students = map(Enrolled, ["First", "Second", "Third", "Fourth"], groups)
    return (Canvas if kind == "Canvas" else Moodle)(*students)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("kind", ["Moodle", "Moodle with groups", "Canvas"])
@pytest.mark.slow_except("Moodle-0", "Moodle with groups-1", "Canvas-2")
def test_no_step_removes_a_grade_undoes_a_later_change_or_loses_a_decision(
    tmp_path, monkeypatch, kind, seed
):
    site = site_of(kind)
    for module in (gradebook, pipeline):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: site.now.timestamp()))
    term = Term(tmp_path, site, seed)
    steps = [term.decide_on_the_pages, term.upload, term.add_late_work] * 2
    steps += [term.decide_in_a_spreadsheet, term.open_a_spreadsheet, term.save_an_older_spreadsheet]
    steps += [term.change_a_grade_on_the_site, term.give_fresh_roster, term.lock_a_grade]
    for step in term.random.choices(steps, k=STEPS):
        print(step.__name__)  # pytest shows the steps that led to a failure.
        step()
        term.check()
    term.check_that_every_settled_mark_arrives()
    term.check()
