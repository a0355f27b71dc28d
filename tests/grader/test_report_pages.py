"""The report, the work page and the class page, in a browser."""

import re
import weakref

import pytest
from browser import chromium
from records import exercise, grade, result, saying, wrong

from grader.checking.records import Failure
from grader.reports import pages
from grader.reports.grade import Adjustment
from grader.reports.markup import MAX_MARKUP
from grader.reports.pages import student_report, work_page
from grader.reports.summary import Summary
from grader.result import Cell, Diagnosis

HOSTILE = (
    "</title></pre>\"'><script>document.title='run'</script><img src=canary.png> {{ 7*7 }} "
    "[link](canary.html) ![image](canary.png) &#x202e; \x1b[2J\u202e\ud800\x00 end"
)
ODD_IDS = ["a b#c?d%41", "<b>&\"'", "javascript:x", "王\\..", "line\nbreak\u202e", "latin\udce9"]


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield browser.new_page(viewport={"width": 360, "height": 700})


@pytest.fixture
def show(page, tmp_path):
    """Open a page from disk. A script's error or a breach of the policy fails the test."""
    complaints = []

    def complain(about):
        complaints.append(about)

    def open_page(html):
        (tmp_path / "index.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "index.html").as_uri())
        return page

    page.on("console", complain)
    page.on("pageerror", complain)
    yield open_page
    page.remove_listener("console", complain)
    page.remove_listener("pageerror", complain)
    assert not complaints


def small_class():
    known = Diagnosis(name="off_by_one", hint="You stop early.")
    rare = Diagnosis(name="backwards", hint="You go backwards.")
    failure = wrong(1, 2)
    results = {
        "Zoë": result(exercise(None, None), student="s10"),
        "Ana": result(exercise(failure, None, diagnosis=known), student="s9"),
        "Bo": result(exercise(failure, failure, diagnosis=known), student="s8"),
        "Cy": result(exercise(failure, None, diagnosis=rare), student="s7", concerns=["Toss-up."]),
        "Di": result(exercise(failure, None, behaviour="x"), student="s6"),
        "Ed": result(exercise(failure, None, behaviour="x"), student="s5"),
        "Flo": result(exercise(wrong(3, 2), None, behaviour="y"), student="s4"),
        "Gus": result(student="s3", status="unreadable", notes=["The file is empty."]),
    }
    late = {"Flo": {"score": 9.5, "concerns": ["Late, but by how much?"]}}
    return [(each, grade(each, name=name, **late.get(name, {}))) for name, each in results.items()]


def names(page):
    return " ".join(page.locator("#students tbody td:first-child").all_inner_texts())


def class_page(title, rows):
    summary = Summary()
    for row in rows:
        summary.add(*row)
    return pages.class_page(title, summary)


def test_the_class_page_says_what_to_teach_and_whom_to_look_at(show):
    page = show(class_page("Demo", small_class()))

    def groups(section):
        articles = page.locator(f"{section} article").all()
        return [article.locator("a bdi").all_inner_texts() for article in articles]

    assert "7 with a score · median 10 · mean 9.93" in page.inner_text("#statistics")
    assert "".join(page.locator(".histogram b").all_inner_texts()) == "1000140001"
    assert page.locator("#tests .number").all_inner_texts() == ["14%", "85%"]
    assert groups("#mistakes") == [["Ana", "Bo"], ["Cy"]]
    assert groups("#undiagnosed") == [["Di", "Ed"], ["Flo"]]
    assert page.locator("#undiagnosed mark").all_inner_texts() == ["1", "2", "3", "2"]
    assert page.locator("#look a bdi").all_inner_texts() == ["Cy", "Flo", "Gus"]
    assert "The file is empty." in page.inner_text("#look")


def test_the_class_page_tells_students_apart_and_drops_what_is_settled(show):
    unwritten = Failure("raised", reason="NotImplementedError")
    rows = [
        (result(exercise(None), student=f"s{n}", concerns=["Toss-up."]), name)
        for n, name in enumerate(["Zoe", "Åsa", "Ben", "Ben", "Øy", *"CDEFGH"])
    ]
    rows = [
        (
            each,
            grade(
                each,
                name=name,
                settled=["Toss-up."] * (name == "Zoe"),
                lateness="late" * (name == "Øy"),
            ),
        )
        for each, name in rows
    ]
    rows.append((untouched := result(exercise(unwritten), student="t"), grade(untouched)))
    page = show(class_page("Demo", rows))
    assert names(page) == "Åsa Ben (s2) Ben (s3) C D E F G H Øy t Zoe"
    assert "2 more" in page.inner_text("#look") and "Zoe" not in page.text_content("#look")
    assert page.locator("#look a[href$='work.html']").count() == 10
    assert page.locator("#undiagnosed article").count() == 0
    assert "First (1)" in page.inner_text("#unanswered")
    page.fill("input", "late")
    assert names(page) == "Øy"


def test_back_returns_to_the_same_view(show, tmp_path):
    results = [result(exercise(None), student=f"s{number}") for number in range(300)]
    (tmp_path / "students/s140").mkdir(parents=True)
    (tmp_path / "students/s140/work.html").write_text(work_page(results[140], "Åsa"), "utf-8")
    page = show(class_page("Demo", [(each, grade(each)) for each in results]))
    page.fill("input", "s1")
    page.click("button:text-is('Name')")
    (
        link := page.locator("#students a[href='students/s140/work.html']")
    ).scroll_into_view_if_needed()
    before = names(page), page.input_value("input"), link.bounding_box()
    link.click()
    assert page.inner_text("h1") == "Work of Åsa s140"
    page.go_back()
    assert (names(page), page.input_value("input"), link.bounding_box()) == before


def test_a_report_stays_short_and_shows_each_number(show):
    said = result(exercise(Failure("raised", "ValueError: " + "line\n" * 300)))
    adjustments = [Adjustment(points=0, reason="Style ❤️"), Adjustment(points=None, reason="Note")]
    page = show(student_report(said, grade(said, adjustments=adjustments)))
    assert page.evaluate("document.documentElement.scrollHeight") < 1000
    assert "Style ❤️\t0\nNote\t\n" in page.inner_text("#scores")
    unreadable = student_report(result(status="unreadable", notes=["a.pdf is really a PDF."]))
    assert "Hand in the notebook again" in unreadable


def test_sorting_and_searching(show):
    page = show(class_page("Demo", small_class()))
    assert names(page) == "Ana Bo Cy Di Ed Flo Gus Zoë"
    page.click("button:text-is('Score')")
    assert names(page) == "Bo Flo Ana Cy Di Ed Zoë Gus"
    page.click("button:text-is('Score')")
    assert names(page) == "Zoë Ana Cy Di Ed Flo Bo Gus"
    page.click("button:text-is('Id')")
    assert names(page) == "Gus Flo Ed Di Cy Bo Ana Zoë"
    for query, found in {"ZOE": "Zoë", "s9": "Ana", "look graded": "Flo Cy", "nobody": ""}.items():
        page.fill("input", query)
        assert names(page) == found
    page.fill("input", "")
    assert page.inner_text("output") == "8 of 8"


def test_links_reach_any_folder_name(show, tmp_path):
    results = [result(exercise(None), student=odd, file=f"{n}.py") for n, odd in enumerate(ODD_IDS)]
    for each in results:
        (folder := tmp_path / "students" / each.student).mkdir(parents=True)
        (folder / "report.html").write_text(student_report(each), encoding="utf-8")
        (folder / "work.html").write_text(work_page(each), encoding="utf-8")
    page = show(class_page("Demo", [(each, grade(each, name=each.file)) for each in results]))
    links = page.locator("tbody a").evaluate_all("links => links.map(link => link.href)")
    assert len(links) == 2 * len(results)
    for number, link in enumerate(links):
        page.goto(link)
        assert f"{number // 2}.py" in page.inner_text("header")
    page.click("text=Class")
    page.wait_for_selector("#students")


@pytest.mark.parametrize("kind", ["report", "work", "class"])
def test_hostile_text_stays_text_and_fits_a_phone(show, kind):
    said = saying(HOSTILE + "w" * 300, student="<img src=canary.png>")
    adjustments = [Adjustment(points=1, reason=HOSTILE)]
    final = grade(said, name=HOSTILE, concerns=[HOSTILE], adjustments=adjustments)
    html = {
        "report": student_report(said, final),
        "work": work_page(said),
        "class": class_page(HOSTILE, [(said, final)]),
    }[kind]
    page = show(html)
    assert page.locator("img, [href*='canary.html']").count() == 0
    assert page.locator("script").count() == (kind == "class")
    text = page.inner_text("body")
    assert "<script>document.title='run'</script><img src=canary.png> {{ 7*7 }}" in text
    assert r"\x1b[2J\u202e\ud800\x00 end" in text
    assert not re.search("[\x00\x1b\u202e]", html)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_policy_would_stop_markup_that_got_through(page, tmp_path):
    (tmp_path / "canary.css").write_text("h1 { display: none }", encoding="utf-8")
    markup = "<link rel=stylesheet href=canary.css><script>document.title = 'run'</script><main"
    for html in student_report(result(exercise(None))), class_page("Demo", []):
        (tmp_path / "page.html").write_text(html.replace("<main", markup), encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        assert page.title() != "run"
        assert page.is_visible("h1")


def test_the_report_shows_each_adjustment_and_no_concern(show):
    graded = result(exercise(wrong([1, 2], [1, 3]), None), concerns=["For the staff."])
    adjustments = [Adjustment(points=2.5, reason="Style"), Adjustment(points=-4, reason="Late")]
    final = grade(graded, score=8.5, adjustments=adjustments, concerns=["For the staff."])
    page = show(student_report(graded, final))
    assert page.inner_text(".headline") == "Score: 8.5 / 20"
    rows = page.locator("#scores tr").all_inner_texts()
    assert rows[2:] == ["From the tests\t10", "Style\t+2.5", "Late\t-4", "Final score\t8.5"]
    assert page.locator("mark").all_inner_texts() == ["2", "3"]
    assert "For the staff" not in page.content()


def test_an_unreadable_submission_has_no_score_until_the_staff_give_one(show):
    unreadable = result(status="unreadable", notes=["The file is empty."])
    page = show(student_report(unreadable, grade(unreadable)))
    assert page.inner_text(".headline").startswith("No score")
    assert "The file is empty." in page.inner_text("#notes")
    by_staff = grade(unreadable, score=0, adjustments=[Adjustment(points=0, reason="Not resent")])
    page = show(student_report(unreadable, by_staff))
    assert page.inner_text(".headline") == "Score: 0 / 20"
    assert "not a zero" not in page.content()


def test_the_report_applies_the_feedback_level():
    hidden = exercise(wrong(1, 2), hidden=True, diagnosis=Diagnosis(name="n", hint="A hint."))
    secrets = r"A hint|f\(1\)|Test 0"
    assert len(re.findall(secrets, student_report(result(hidden)))) == 3
    assert not re.search(secrets, student_report(result(hidden, feedback="score")))


def test_the_work_page_keeps_the_numbers_of_lines_and_renders_prose(show):
    code = Cell(label="cell 2", source="\nx = 1\r\n\r\ny = 2\n")
    prose = Cell(label="cell 1", source="## My answer", is_code=False)
    page = show(work_page(result(cells=[prose, code])))
    assert page.inner_text(".prose h2") == "My answer"
    assert page.locator(".cell i").count() == 4
    assert page.text_content("pre") == "\nx = 1\n\ny = 2"


def test_the_work_page_links_to_each_definition(show):
    cells = [Cell(label=name, source=f"def {name}():\n    def inner(): ...") for name in "fg"]
    page = show(work_page(result(cells=cells)))
    assert page.locator("#definitions a").all_inner_texts() == ["f", "g"]
    page.click("#definitions a:has-text('g')")
    assert page.inner_text(":target summary") == "g"


@pytest.mark.parametrize(
    "costly",
    ["a" * 30 * MAX_MARKUP, "|a" * 240 + "\n" + "|-" * 240 + "\n" + "a\n" * 240],
    ids=["long", "table"],
)
def test_costly_prose_is_shown_as_typed(costly):
    prose = Cell(label="cell 1", source=f"## My answer\n\n{costly}", is_code=False)
    html = work_page(result(cells=[prose]))
    assert "## My answer" in html
    assert len(html) < 2_100_000


def test_a_large_class_is_read_as_a_stream(show):
    alive, most_alive = weakref.WeakValueDictionary(), []

    def rows():
        for number in range(2000):
            failure = wrong(number, -1)
            one = result(exercise(failure, behaviour=str(number % 300)), student=f"s{number}")
            alive[number] = one.exercises[0]
            most_alive.append(len(alive))
            yield one, grade(one)

    html = class_page("Demo", rows())
    assert max(most_alive) <= 2
    page = show(html)
    page.fill("input", "s1999")
    assert names(page) == "s1999"
