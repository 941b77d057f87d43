"""Okabe and Ito's colours, which stay apart under the common kinds of colour blindness."""

BLUE = "#0072B2"  # the model; class 1; training error
ORANGE = "#E69F00"  # class 0 or −1; test error
GREEN = "#009E73"
RED = "#D55E00"  # residuals and mistakes
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#8A8F98"  # data behind a fit
INK = "#222222"  # the truth and other references; in an explorer it follows the page's text colour

CYCLE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY)
