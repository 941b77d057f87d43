import pytest
from pypdf import PdfReader

from boosting_course.errors import CourseError
from boosting_course.site.pdf import find_browser, print_edition


def test_the_pdf_has_contents_page_numbers_still_explorers_and_whole_code(site, chromium, tmp_path):
    names = ["index.ipynb", "book/07_regression_by_hand.ipynb"]
    print_edition(site, names, "en", chromium, tmp_path / "book.pdf")
    book = PdfReader(tmp_path / "book.pdf")
    texts = [" ".join(page.extract_text().split()) for page in book.pages]
    chapter = book.outline[1]
    start = book.get_destination_page_number(chapter)
    folio = start - 1  # the title and the contents have no number
    assert chapter.title == "7. Regression by hand"
    assert f"7. Regression by hand {folio}" in texts[1]
    assert str(folio) in (texts[start].split()[0], texts[start].split()[-1])
    whole = " ".join(texts)
    assert "prediction for row 1 72.85" in whole
    assert "max_depth=None" in whole
    assert "Answers: 1b, 2c, 3a" in whole
    assert "Show the code" not in whole
    assert b"file:" not in (tmp_path / "book.pdf").read_bytes()


def test_a_missing_browser_is_named():
    with pytest.raises(CourseError, match="--browser"):
        find_browser("no-such-browser")
