"""Building a one-page site more than once."""

from boosting_course.site.build import build


def test_a_second_build_succeeds_and_runs_nothing_again(tmp_path, capsys):
    def preview():
        build(tmp_path / "site", tmp_path / "work", ["en"], only=["book/notation.ipynb"])
        return capsys.readouterr().out

    assert "[1/1]" in preview()
    page = tmp_path / "site/book/notation.html"
    page.unlink()
    assert "[1/1]" not in preview()
    assert page.exists()
