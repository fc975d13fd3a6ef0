"""A tab of the review pages, through the test client."""

from bs4 import BeautifulSoup

from webapp.marking.review.pages import create_review_app
from webapp.marking.review.reviewing import ClassUnderReview


class Tab:
    def __init__(self, out, id_=None):
        self.printed = []
        app = create_review_app(ClassUnderReview(out), "token", self.printed.append)
        self.client = app.test_client()
        self.open(id_)

    def open(self, id_=None):
        address = "/token/student" if id_ else "/token/"
        self.show(self.client.get(address, query_string={"id": id_}))
        return self

    def follow(self, selector):
        self.show(self.client.get(self.page.select_one(selector)["href"]))
        return self

    def show(self, response):
        self.status, self.page = response.status_code, BeautifulSoup(response.text, "html.parser")

    def words(self, selector):
        return " ".join(self.page.select_one(selector).text.split())

    @property
    def typed(self):
        return self.page.select_one("#mark")["value"], self.page.select_one("#comment").text.strip()

    def save(self, mark=None, comment="", **more):
        form = self.page.select_one("#decision")
        fields = {field["name"]: field["value"] for field in form.select("input")}
        fields |= {"comment": comment} | (more if mark is None else {"mark": mark})
        self.show(self.client.post(form["action"], data=fields, follow_redirects=True))
        return self

    def finish_files(self):
        self.show(self.client.post("/token/", follow_redirects=True))
