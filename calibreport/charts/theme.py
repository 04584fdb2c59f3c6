"""The greys, type and measures of every figure. The page remaps the greys for dark mode."""

from typing import Any

INK = "#171c26"
MUTED = "#586174"
GUIDE = "#9aa3b2"
BAND = "#d3d8e1"
GRID = "#e7eaef"
PANEL = "#f5f6f9"

# The renderer carries Liberation Sans, and Arial has the same widths.
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
LABEL_SIZE = 12
SMALL_SIZE = 11

WIDTH = 800
"""Of a figure whose reader has not chosen one."""
GRID_MEASURES = {"axis": 68, "gap": 16, "narrowest": 124, "usual": 160, "widest": 340}
"""In a grid of panels: the room for the left axis, the gap, and the widths of a panel."""
LEGEND_COLUMN = 180

# Altair cannot join charts that carry a configuration, so only finished figures get this one.
CONFIG: dict[str, Any] = {
    "font": FONT,
    "aria": False,
    "legend": {"orient": "top", "direction": "horizontal"},
}
