"""One look for every plot, set on each artist so that matplotlib's settings stay as they were."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from rich.cells import cell_len

from rosenblatt.basics.arrays import Array
from rosenblatt.basics.escaping import printable
from rosenblatt.views.planes import colour

FONT = Path(__file__).parent.parent / "font" / "NotoSansSC-GB2312.otf"
font_manager.fontManager.addfont(FONT)
FONTS = ["Noto Sans CJK SC", "DejaVu Sans"]
INK, FAINT = "#222222", "#666666"
MARKERS = "o^sDvPph"
SIZE = (6.4, 5.0)
MOST_IN_LEGEND = 12


def new_axes(ax: Axes | None, count: int = 1) -> Any:
    """The caller's axes, or those of a new figure that `plt.show()` and notebooks will show."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(1, count, figsize=(SIZE[0] * count, SIZE[1]), layout="constrained")[1]


def short(name: object, most: int = 24) -> str:
    text = printable(str(name))
    return text if len(text) <= most else text[: most - 3] + "..."


def number(value: float, digits: int = 3) -> str:
    return f"{value + 0.0:.{6 if value == round(value) else digits}g}".replace("-", "−")


def marker(position: int) -> str:
    return MARKERS[position % len(MARKERS)]


def draw_rows(
    ax: Axes, points: Array, labels: Array, classes: Sequence[str], **style: Any
) -> list[tuple[Any, str]]:
    """Return the legend's entries."""
    size = float(np.clip(22 / len(points) ** 0.25, 3, 13))
    look = {"ls": "", "ms": size, "mec": "white", "mew": size / 12, "rasterized": len(points) > 1000, **style}
    return [
        (ax.plot(*points[labels == k].T, marker=marker(k), color=colour(k), **look)[0], classes[k])
        for k in np.unique(labels)
    ]


def whole_ticks(most: int = 8) -> MaxNLocator:
    return MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)


def set_view(ax: Axes, box: Array, points: Array, titles: Sequence[str]) -> None:
    ax.set(xlim=box[:, 0], ylim=box[:, 1])
    for axis, values, title in zip((ax.xaxis, ax.yaxis), points.T, titles, strict=True):
        axis.set_label_text(short(title, 64))
        if not title:
            axis.set_ticks([])
        elif (values == values.round()).all():
            axis.set_major_locator(whole_ticks())


def finish(ax: Axes, title: str, note: str = "", legend: Sequence[tuple[Any, str]] = ()) -> Axes:
    """Add the title, a smaller line under it and the legend, and dress every text."""
    ax.set_title(title, loc="left", fontsize=14, color=INK, pad=8 + 16 * len(note.splitlines()))
    if note:
        above: dict[str, Any] = {"xycoords": "axes fraction", "xytext": (0, 7), "textcoords": "offset points"}
        ax.annotate(note, (0, 1), fontsize=10, color=FAINT, va="bottom", **above)
    if 0 < len(legend) <= MOST_IN_LEGEND:
        handles, names = zip(*legend, strict=True)
        widths = [7 + cell_len(name) for name in names]
        below: dict[str, Any] = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "borderaxespad": 3.6 if ax.axison else 0.2,
        }
        below |= {
            "ncols": len(names) if sum(widths) <= 76 else max(1, 76 // max(widths)),
            "frameon": False,
            "columnspacing": 1.2,
        }
        # Only a layout engine makes room outside the axes.
        place = below if ax.figure.get_layout_engine() else {}
        for handle in ax.legend(handles, names, fontsize=11, handletextpad=0.4, **place).legend_handles:
            if handle and hasattr(handle, "set_markersize"):
                handle.set_markersize(8)
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=11, labelfontfamily=FONTS)
    for axis in ax.xaxis, ax.yaxis:
        axis.label.set_fontsize(12)
    for text in ax.findobj(Text):
        text.set(fontfamily=FONTS, usetex=False)
        if text not in (ax.xaxis.offsetText, ax.yaxis.offsetText):
            text.set_parse_math(False)  # A label may hold dollar signs.
    return ax
