"""Ties ipywidgets sliders to the renderer: through the kernel when there is one, in the page when not."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from boosting_course.explorers.encoding import encode, readout_text
from boosting_course.explorers.explorer import Slider
from boosting_course.explorers.pictures import Picture
from boosting_course.outputs import building_site, inline_html

HERE = Path(__file__).parent


class Plot(anywidget.AnyWidget):
    """Draws the picture in `data` that the traits `index_0`, `index_1`, … pick on a grid of `shape`."""

    _esm = (HERE / "renderer.js").read_text("utf-8")
    _css = (HERE / "renderer.css").read_text("utf-8")
    data = traitlets.Unicode().tag(sync=True)
    shape = traitlets.List(traitlets.Int()).tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)


def display_explorer(view: Callable[..., Picture], sliders: dict[str, Slider], caption: str) -> None:
    controls = [_control(slider) for slider in sliders.values()]

    def picture(indices: Any) -> Picture:
        stops = zip(sliders.items(), indices, strict=True)
        return view(**{name: slider.values[index] for (name, slider), index in stops})

    opening = picture(control.index for control in controls)
    if building_site():
        shape = [len(slider.values) for slider in sliders.values()]
        plot = Plot(
            data=encode(map(picture, itertools.product(*map(range, shape)))), shape=shape, caption=caption
        )
        for n, control in enumerate(controls):
            plot.add_traits(**{f"index_{n}": traitlets.Int(control.index).tag(sync=True)})
            ipywidgets.jsdlink((control, "index"), (plot, f"index_{n}"))
    else:
        plot = Plot(data=encode([opening]), caption=caption)
        for control in controls:
            control.observe(
                lambda _: plot.set_trait("data", encode([picture(c.index for c in controls)])), "index"
            )

    legend = ipywidgets.HTML(inline_html(caption)).add_class("explorer-caption")
    box = ipywidgets.VBox([plot, *controls, legend]).add_class("explorer")
    # The opening read-outs are the cell's text, so nbval compares them.
    text = "".join(f"{label}: {readout_text(value)}\n" for label, value in opening.readouts.items()) + caption
    display(box._repr_mimebundle_() | {"text/plain": text}, raw=True)


def _control(slider: Slider) -> ipywidgets.SelectionSlider:
    return ipywidgets.SelectionSlider(
        options=slider.texts, index=slider.start_index, description=slider.label
    )
