"""Says which students on the roster a submission belongs to. In doubt, it belongs to nobody."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from webapp.marking.classroom.roster import Roster, Student
from webapp.marking.classroom.submissions import Sender, Site
from webapp.marking.classroom.tables import normalized

_SHARED_COLUMNS = ("section", "group", "status", "root account")  # These identify nobody.
_LEFT_OUT_OF_FILE_NAMES = re.compile(r"""[&<>"`|':\\/]""")  # By Moodle.

Words = tuple[str, ...]


class Owners:
    """An index of a roster's students, by all that a download may call them."""

    def __init__(self, roster: Roster | None) -> None:
        students = roster.students if roster else []
        self._site = roster.site if roster else Site.NONE
        self._by_id = {student.id: student for student in students}
        self._names = {_sorted_words(student.name) for student in students}
        self._first_cells = {s: roster.rows[s.row][:2] for s in students if roster}
        self._by_identity: dict[Words, set[Student]] = defaultdict(set)
        self._groups: dict[Words | bytes, dict[str, list[Student]]] = defaultdict(dict)
        for student in students:
            assert roster is not None
            for identity in _identities(roster, student):
                self._by_identity[_sorted_words(identity)].add(student)
            for group in _possible_groups(roster, student):
                for key in {_words(group), _words(_in_file_name(group))}:
                    self._groups[key].setdefault(group, []).append(student)
                self._groups[_garbled(group)].setdefault(group, []).append(student)

    def of(self, sender: Sender) -> list[Student]:
        """Return the students whom a submission belongs to."""
        return self._student_named_by(sender) or self.group_of(sender)

    def group_of(self, sender: Sender) -> list[Student]:
        """Return the members of the Moodle group that a submission is named after, if it is."""
        words = _sorted_words(sender.name)
        is_student = words in (self._names if sender.site else self._by_identity)
        if is_student or sender.site is Site.CANVAS:
            return []
        garbled = sender.name.encode("ascii", errors="replace")
        groups = self._groups.get(_words(sender.name)) or self._groups.get(garbled, {})
        if len(groups) > 1:  # Such as "Team C" and "Team C++".
            groups = {name: groups[name] for name in groups if _in_file_name(name) == sender.name}
        return next(iter(groups.values())) if len(groups) == 1 else []

    def is_canvas_group(self, sender: Sender) -> bool:
        """Say whether a file from Canvas has one student's id, but the name of a group."""
        student = self._by_id.get(sender.id) if sender.site is self._site is Site.CANVAS else None
        if student is None or sender.name == sender.id:
            return False
        # Canvas joins the words of a student's name, and may leave out letters with accents.
        words = _words(" ".join(word for word in student.name.split() if word.isascii()))
        return not all(word in sender.name.casefold() for word in words)

    def _student_named_by(self, sender: Sender) -> list[Student]:
        """Return the one student whom a submission is named after, or nobody."""
        if not sender.site:
            alike = self._by_identity.get(_sorted_words(sender.name), set())
            return [*alike] if len(alike) == 1 and _words(sender.name) else []
        student = self._by_id.get(sender.id) if sender.site is self._site else None
        if student is None or self.group_of(sender) or self._has_another_name(student, sender):
            return []
        return [student]

    def _has_another_name(self, student: Student, sender: Sender) -> bool:
        """Say whether a submission from Moodle has a student's id, but a wholly different name.

        It is then a group's, whose number happens to equal the student's.
        """
        participant, name = self._first_cells[student]
        is_readable = bool(_words(sender.name) and _words(student.name))
        is_anonymous = student.name == participant.strip()
        is_garbled = _garbled(name) == sender.name.encode("ascii", errors="replace")
        if self._site is not Site.MOODLE or not is_readable or is_anonymous or is_garbled:
            return False
        return not have_a_word_in_common(f"{participant} {name}", sender.name)


owners_on = lru_cache(maxsize=1)(Owners)


def have_a_word_in_common(name: str, other: str) -> bool:
    """Say whether two names may be one person's."""
    return name == other or not set(_words(name)).isdisjoint(_words(other))


def _identities(roster: Roster, student: Student) -> Iterator[str]:
    """Yield whatever a student's folder may be named after: id, name, login or address."""
    yield from (student.id, student.name)
    headings = map(normalized, roster.rows[0])
    for place, (heading, cell) in enumerate(zip(headings, roster.rows[student.row], strict=True)):
        is_login = re.search(r"login|user|mail|\bid\b", heading) and not heading.endswith(")")
        if is_login or (0 < place < roster.identity_columns and heading not in _SHARED_COLUMNS):
            yield from (cell, cell.partition("@")[0])


def _possible_groups(roster: Roster, student: Student) -> set[str]:
    """Return the cells that may name a student's group, whose heading may be in any language."""
    headings, row = [*map(normalized, roster.rows[0])], roster.rows[student.row]
    cells = [row[headings.index("group")]] if "group" in headings else row[2 : roster.column]
    return {cell.strip() for cell in cells if _words(cell) and roster.site is Site.MOODLE}


def _in_file_name(name: str) -> str:
    """Return a name as Moodle writes it in a download."""
    return _LEFT_OUT_OF_FILE_NAMES.sub("", name.replace("_", " ")).strip()


def _garbled(name: str) -> bytes:
    """Return the shape of a name after an unzipper has read each of its bytes as one character.

    >>> _garbled("Zo\u00eb") == "Zo\u251c\u00bd".encode("ascii", errors="replace") == b"Zo??"
    True
    """
    return re.sub(rb"[\x80-\xff]", b"?", _in_file_name(name).encode(errors="replace"))


def _words(name: str) -> Words:
    """Return the words of a name, without their case, accents and punctuation."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name[:200]) if not unicodedata.combining(c)
    )
    return tuple(re.findall(r"[^\W_]+", re.sub("['\"]", "", letters.casefold())))


def _sorted_words(name: str) -> Words:
    """Return the words of a person's name, whose surname may come first or last."""
    return tuple(sorted(_words(name)))
