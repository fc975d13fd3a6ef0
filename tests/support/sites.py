"""Small models of what Moodle and Canvas export, and of what they do with an upload.

They follow the sites' source. For Moodle that is mod/assign/feedback/offline/locallib.php,
mod/assign/feedback/file/importziplib.php and mod/assign/classes/downloader.php. For Canvas it is
lib/gradebook_importer.rb, lib/content_zipper.rb and infer_comment_context_from_filename in
app/models/abstract_assignment.rb.
"""

import csv
import io
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta

MOODLE_DATE = "%A, %d %B %Y, %I:%M %p"


@dataclass
class Enrolled:
    name: str
    group: str = ""
    grade: float | None = None
    graded_at: datetime | None = None
    is_locked: bool = False
    comment: str = "Typed on the site"
    feedback: dict = field(default_factory=dict)  # The files that they see, by name.


class Site:
    def __init__(self, *students):
        self.students = dict(enumerate(students, 101))
        self.handed_in = {}  # By the id of the student who did it: a file's name, and its content.
        self.now = datetime(2026, 12, 7, 9)

    def wait(self, **time):
        self.now += timedelta(**time)

    def set_grade(self, id_, grade):
        self.wait(minutes=5)
        self.students[id_].grade, self.students[id_].graded_at = grade, self.now
        self.wait(minutes=5)

    def hand_in(self, id_, content, name="main.c"):
        self.handed_in[self.group_of(id_)[0]] = name, content

    def group_of(self, id_):
        group = self.students[id_].group
        return [n for n, each in self.students.items() if group and each.group == group] or [id_]

    @property
    def grades(self):
        return {student.name: student.grade for student in self.students.values()}

    def upload(self, out):
        if (out / "gradebook.csv").exists():
            text = (out / "gradebook.csv").read_text(encoding="utf-8-sig")
            self.import_grades([*csv.DictReader(io.StringIO(text))])
        with zipfile.ZipFile(out / "feedback.zip") as archive:
            for name in archive.namelist():
                owners, shown_as = self.addressees(name)
                assert owners, f"the site ignores {name}"
                for owner in owners:
                    self.students[owner].feedback[shown_as] = archive.read(name)


class Moodle(Site):
    """If any student has a group, all must. A group's number equals some participant's."""

    def number_of(self, id_):
        return 203 - self.group_of(id_)[0] if self.students[id_].group else id_

    def download(self):
        return {
            f"{self.students[id_].group or self.students[id_].name}_{self.number_of(id_)}"
            f"_assignsubmission_file/{name}": content
            for id_, (name, content) in self.handed_in.items()
        }

    def roster(self):
        header = ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum grade"]
        header += ["Grade can be changed", "Last modified (grade)", "Feedback comments"]
        return [header, *(self._row(id_, student) for id_, student in self.students.items())]

    def _row(self, id_, student):
        has_files = self.group_of(id_)[0] in self.handed_in
        return [
            f"Participant {id_}",
            student.name,
            "Submitted for grading -  - " if has_files else "No submission -  - ",
            student.group,
            "" if student.grade is None else f"{student.grade:.2f}",
            "100.00",
            "No" if student.is_locked else "Yes",
            student.graded_at.strftime(MOODLE_DATE) if student.graded_at else "-",
            student.comment,
        ]

    def import_grades(self, rows):
        """A blank, a locked and a stale grade are skipped. A blank comment erases the site's."""
        for row in rows:
            id_, seen = int(row["Identifier"].split()[1]), row["Last modified (grade)"]
            student = self.students[id_]
            seen = datetime.min if seen == "-" else datetime.strptime(seen, MOODLE_DATE)
            if student.graded_at and student.graded_at > seen + timedelta(seconds=60):
                continue
            student.comment = row.get("Feedback comments", student.comment)
            if row["Grade"] and not student.is_locked and float(row["Grade"]) != student.grade:
                self.set_grade(id_, float(row["Grade"]))

    def addressees(self, name):
        _, number, *plugin, shown_as = name.split("_", 4)
        assert plugin == ["assignsubmission", "file"]
        return [id_ for id_ in self.students if str(self.number_of(id_)) == number], shown_as


class Canvas(Site):
    """One member stands for each group, and a grade or a comment goes to all its members."""

    def set_grade(self, id_, grade):
        for member in self.group_of(id_):
            super().set_grade(member, grade)

    def download(self):
        return {
            f"{(self.students[id_].group or self.students[id_].name).lower().replace(' ', '')}"
            f"_{id_}_{9000 + id_}_{name}": content
            for id_, (name, content) in self.handed_in.items()
        }

    def roster(self):
        rows = [["Student", "ID", "Section", "Cards (77)"], ["    Points Possible", "", "", "100"]]
        return rows + [
            [each.name, str(id_), "A", "" if each.grade is None else f"{each.grade:.2f}"]
            for id_, each in self.students.items()
        ]

    def import_grades(self, rows):
        """A blank removes the grade, and no date is checked. A closed grading period locks."""
        for row in (row for row in rows if row["ID"]):
            id_, grade = int(row["ID"]), float(row["Cards (77)"]) if row["Cards (77)"] else None
            if not self.students[id_].is_locked and grade != self.students[id_].grade:
                self.set_grade(id_, grade)

    def addressees(self, name):
        """The first two numbers name a student and their file, whose name the feedback gets."""
        parts = name.split("_")
        id_, file_id, *_ = [*(int(part) for part in parts if part.isdigit()), None, None]
        if id_ not in self.handed_in or file_id != 9000 + id_ or parts[-1].startswith("link"):
            return [], name
        return self.group_of(id_), self.handed_in[id_][0]
