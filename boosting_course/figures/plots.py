"""Matplotlib figures in the book's style.

Each panel is an image of its own, so that panels side by side on a desktop stack on a phone at full size.
"""

import base64
import io
from collections.abc import Callable, Sequence
from html import escape

import matplotlib.style
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter
from numpy.typing import ArrayLike

from boosting_course.display.outputs import captioned, publish
from boosting_course.language import current_language, tr
from boosting_course.palette import BLUE, CYCLE, INK, ORANGE

PIXELS_PER_INCH = 96
CLASS_COLOURS = LinearSegmentedColormap.from_list("classes", [ORANGE, "white", BLUE])

matplotlib.style.use(
    {
        "font.size": 10,
        "axes.titlesize": 10.5,
        "axes.prop_cycle": cycler(color=CYCLE),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.axisbelow": True,
        "grid.color": "#E6E6E6",
        "lines.linewidth": 1.8,
        "legend.fontsize": 9,
        "legend.edgecolor": "none",
        "legend.framealpha": 0.85,
    }
)


def panel(width: float = 4.8, height: float = 3.2) -> Axes:
    """The axes of a one-panel figure; sizes are in inches."""
    return Figure(figsize=(width, height), layout="constrained").add_subplot()


def panels(count: int, width: float = 3.6, height: float = 2.9) -> list[Axes]:
    """The axes of a figure with several panels: two to a row on a desktop, or three if `width` ≤ 2.5."""
    return [panel(width, height) for _ in range(count)]


def show(*all_axes: Axes, caption: str, alt: str) -> None:
    """Display panels as one figure. `alt` says what someone who cannot see it is missing."""
    later = tr("Another panel of the same figure")
    images = "".join(_image(axes, later if n else alt) for n, axes in enumerate(all_axes))
    publish(captioned(f'<div class="course-panels">{images}</div>', caption), caption)


def class_points(axes: Axes, X: ArrayLike, y: ArrayLike, labels: Sequence[str], size: ArrayLike = 22) -> None:
    """Two classes on two features: the lower class as orange squares, the higher as blue discs."""
    X, y = np.asarray(X), np.asarray(y)
    sizes = np.broadcast_to(size, y.shape)
    for value, label, colour, marker in zip(np.unique(y), labels, (ORANGE, BLUE), "so", strict=True):
        rows = y == value
        axes.scatter(
            X[rows, 0], X[rows, 1], sizes[rows], colour, marker=marker, label=label, edgecolor=INK, lw=0.4
        )


def class_regions(
    axes: Axes,
    score: Callable[[np.ndarray], np.ndarray],
    x_range: tuple[float, float],
    y_range: tuple[float, float],
) -> None:
    """Shade the plane by `score(points)`, from orange at −1 through white to blue at +1."""
    grid = np.stack(np.meshgrid(np.linspace(*x_range, 200), np.linspace(*y_range, 200)), axis=-1)
    scores = np.reshape(score(grid.reshape(-1, 2)), grid.shape[:2])
    extent = (*x_range, *y_range)
    axes.imshow(
        scores, CLASS_COLOURS, vmin=-1, vmax=1, alpha=0.35, extent=extent, origin="lower", aspect="auto"
    )
    axes.grid(False)


class _DecimalComma(ScalarFormatter):
    def __call__(self, x: float, pos: int | None = None) -> str:
        return super().__call__(x, pos).replace(".", ",")


def _image(axes: Axes, alt: str) -> str:
    if axes.axison and not (axes.get_xlabel() and axes.get_ylabel()):
        raise ValueError("Label both axes of every panel.")
    figure = axes.get_figure(root=True)
    assert figure is not None
    if current_language() == "pt":
        for axis in (axis for each in figure.axes for axis in (each.xaxis, each.yaxis)):
            if isinstance(axis.get_major_formatter(), ScalarFormatter):
                axis.set_major_formatter(_DecimalComma())
    png = io.BytesIO()
    figure.set_dpi(2 * PIXELS_PER_INCH)
    FigureCanvasAgg(figure).print_png(png)  # `savefig` would draw it twice
    width, height = np.rint(figure.get_size_inches() * PIXELS_PER_INCH).astype(int)
    data = base64.b64encode(png.getvalue()).decode()
    return f'<img alt="{escape(alt)}" width="{width}" height="{height}" src="data:image/png;base64,{data}">'
