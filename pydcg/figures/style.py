"""One look for all figures, set on each axes so that the caller's own settings stay."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
BLUE, ORANGE, GREEN, PURPLE, SKY, RED = COLOURS
GREY, PALE = "#6B7280", "#DCE8F2"
SPEED, ACCELERATION, TIME = "Speed [km/h]", "Acceleration [m/s²]", "Time [s]"
_LETTERS_PER_INCH = 16  # About this many letters of small text fit into an inch.


def new_figure(height: float, width: float = 10.0) -> Figure:
    """A figure that pyplot does not know of, so that any thread can draw it. Sizes in inches."""
    return Figure(figsize=(width, height), layout="constrained")


def styled(ax: Axes | None, x: str, y: str, title: str = "") -> Axes:
    """The axes, or new ones in pyplot, with labels and a light frame."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot()
    ax.set_xlabel(x)
    ax.set_ylabel(y)
    ax.set_title(title, loc="left", fontsize="medium", fontweight="bold", parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="#E5E7EB", linewidth=0.6)
    ax.set_axisbelow(True)
    return ax


def legend(ax: Axes, columns: int = 6) -> None:
    """A legend above the axes, to the right, where it hides no data."""
    box = ax.legend(
        loc="lower right", bbox_to_anchor=(1, 1), ncols=columns, frameon=False, borderaxespad=0.1
    )
    for text in box.get_texts():
        text.set(parse_math=False, fontsize="small")


def name_vehicle(ax: Axes, name: str) -> Axes:
    """Say at the foot of the figure which vehicle the axes are for, once for each vehicle."""
    figure = ax.figure
    width = int(_LETTERS_PER_INCH * figure.bbox.width / figure.dpi)
    # A line breaks only after a comma, so that a number stays with its name.
    joined = f"Vehicle: {name}.".replace(" ", "~").replace(",~", ", ")
    line, present = textwrap.fill(joined, width).replace("~", " "), figure.get_supxlabel()
    if line not in present:
        text = f"{present}\n{line}".strip()
        figure.supxlabel(text, fontsize="small", color=GREY, parse_math=False)
    return ax
