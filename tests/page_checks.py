"""What must hold on every page of either edition, checked in one visit."""

from pathlib import PurePosixPath

from browsing import DESKTOP, PHONE
from playwright.sync_api import expect

from boosting_course.browser.building.vendor import installed
from boosting_course.course_files.contents import pages
from boosting_course.paths import CONTENT

PAGES = [str(PurePosixPath(name).with_suffix(".html")) for name in pages()]
MOST_EXPLORER_BYTES = 1_500_000

RAW_MATHS = r"""() => {
  const copy = document.querySelector("article").cloneNode(true);
  const notProse = "pre, code, script, style, mjx-container, textarea, .cm-editor";
  copy.querySelectorAll(notProse).forEach((element) => element.remove());
  return copy.textContent.match(/.{0,30}(\$|\\[a-zA-Z(\[]).{0,30}/g) ?? [];
}"""
# MathJax shows an unknown command in red and carries on.
BAD_FORMULAS = "mjx-merror, mjx-mtext[style*=red]"
SERIOUS_FINDINGS = """async () => {
  const lesser = axe._audit.rules.filter((rule) => ["minor", "moderate"].includes(rule.impact));
  const rules = Object.fromEntries(lesser.map(({ id }) => [id, { enabled: false }]));
  const { violations } = await axe.run(
    { include: [["article"]], exclude: [["mjx-container > *"], [".hide:not([open]) .cell_input"]] },
    { resultTypes: ["violations"], rules },
  );
  return violations
    .map((rule) => `${rule.id}: ${rule.nodes[0].html.slice(0, 120)} ${rule.nodes[0].failureSummary}`);
}"""
# The theme makes wide listings and tables focusable a moment after the page has loaded.
LISTINGS_SETTLED = """[...document.querySelectorAll("article pre, .pst-scrollable-table-container")]
  .every((box) => !box.checkVisibility() || box.scrollWidth <= box.clientWidth || box.tabIndex === 0)"""
SETTLE = (
    "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 30))))"
)


def load_axe(page):
    axe = (installed(CONTENT / "_build/work") / "axe-core/axe.min.js").read_text("utf-8")
    page.evaluate(f"(() => {{ const define = undefined; {axe} }})()")


def check_page(page, thorough):
    """The page must have been opened at phone width, where most can go wrong.

    The editions share their structure and sliders, so each page gets the `thorough` checks in only one.
    """
    assert page.locator(BAD_FORMULAS).all_text_contents() == []
    assert page.evaluate(RAW_MATHS) == []
    state = page.locator("course-pictures").evaluate_all("all => all.map((each) => each.dataset.packed)")
    assert len("".join(state)) <= MOST_EXPLORER_BYTES
    if (
        "/exercises/" in page.url and not page.locator(".notebook-download").count()
    ):  # boxes have taken their place
        assert page.locator(".written-placeholder, .cell.tag_answer, .cell.tag_check").count() == 0
    if thorough:
        check_accessibility(page)
        for explorer in page.locator(".explorer").all():
            check_sliders(explorer)
    check_width(page, (PHONE, DESKTOP) if thorough else (PHONE,))


def check_accessibility(page):
    load_axe(page)
    page.wait_for_function(LISTINGS_SETTLED)
    findings = page.evaluate(SERIOUS_FINDINGS)
    assert not findings, "\n".join(findings)


def check_width(page, sizes=(PHONE, DESKTOP)):
    for size in sizes:
        page.set_viewport_size(size)
        page.evaluate(SETTLE)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def check_sliders(explorer):
    """From the opening position, one key press on any slider changes its value and the marks drawn."""

    def marks():
        return explorer.locator(".explorer-layers").evaluate_all("groups => groups.map((g) => g.innerHTML)")

    opening = marks()
    for slider in explorer.locator(".explorer-slider").all():
        handle, readout = slider.get_by_role("slider"), slider.locator(".explorer-value")
        now, last = int(handle.input_value()), int(handle.get_attribute("max"))
        assert last + 1 >= 5
        value = readout.input_value()
        there, back = ("ArrowRight", "ArrowLeft") if now < last else ("ArrowLeft", "ArrowRight")
        handle.press(there)
        expect(readout).not_to_have_value(value)
        assert marks() != opening, f"{slider.inner_text()} changes nothing"
        handle.press(back)
        expect(handle).to_have_attribute("aria-valuetext", value)
        assert marks() == opening
