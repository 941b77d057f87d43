"""Sliders over a function from parameters to a `Picture`."""

from boosting_course.explorers.explorer import Slider, explore
from boosting_course.explorers.pictures import Axis, Bars, Line, Panel, Picture, Points, Rule, Shade, Text

__all__ = ["Axis", "Bars", "Line", "Panel", "Picture", "Points", "Rule", "Shade", "Slider", "Text", "explore"]
