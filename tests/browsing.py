"""Drives the book's pages in Chromium and reads back what they draw."""

import json
import re
from dataclasses import dataclass, field

import numpy as np
from playwright.sync_api import Page

DESKTOP = {"width": 1366, "height": 900}
PHONE = {"width": 360, "height": 740}


@dataclass
class Visit:
    """A page, with every script error, failed request and request that tried to leave the site."""

    page: Page
    faults: list = field(default_factory=list)
    requests: list = field(default_factory=list)

    def watch(self, root):
        def note(request):
            self.requests.append(request.url)
            if not request.url.startswith((root, "data:", "blob:")):
                self.faults.append(f"request outside the site: {request.url}")

        self.page.context.on("request", note)
        self.page.on("pageerror", lambda error: self.faults.append(f"script error: {error}"))
        self.page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        return self

    def open(self, address):
        self.page.goto(address)
        self.page.evaluate("window.MathJax?.startup?.promise")
        self.page.wait_for_function(
            """document.querySelectorAll('.explorer:has(.explorer-panels):has([aria-valuetext][aria-label])').length
               === document.querySelectorAll('script[type*=widget-view]').length"""
        )
        return self.page


def readouts(explorer):
    """Each read-out's label and number, whichever the decimal mark."""
    spans = explorer.locator(".explorer-readouts > span").all_inner_texts()
    pairs = (text.rsplit(" ", 1) for text in spans)
    return {label: float(value.replace("−", "-").replace(",", ".")) for label, value in pairs}


def drawn_line(explorer, panel, label):
    """The vertices of a drawn line, converted from pixels back to the units of its linear axes."""
    drawing = explorer.locator(".explorer-panel").nth(panel)
    area = drawing.locator(".explorer-area")
    left, top, width, height = (float(area.get_attribute(name)) for name in ("x", "y", "width", "height"))
    x_low, x_high, y_low, y_high = json.loads(area.get_attribute("data-limits"))
    path = drawing.locator(f'.explorer-marks [data-label="{label}"]').get_attribute("d")
    x, y = np.array(re.findall(r"[ML](-?[\d.]+),(-?[\d.]+)", path), dtype=float).T
    return x_low + (x - left) / width * (x_high - x_low), y_high - (y - top) / height * (y_high - y_low)


def slide(explorer, label, stops):
    """Move a slider by keyboard; returns the value that it then shows."""
    slider = explorer.locator(".widget-slider", has_text=label)
    for _ in range(abs(stops)):
        slider.get_by_role("slider").press("ArrowRight" if stops > 0 else "ArrowLeft")
    return slider.locator(".widget-readout").inner_text()
