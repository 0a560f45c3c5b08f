"""Small SVG drawings. Sizes are attributes, because the page's policy allows no inline style."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .markup import Content, Element, h


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def around(cls, values: Iterable[float]) -> "Scale":
        """The smallest that holds the values, and zero."""
        held = [0.0, *values]
        return cls(min(held), max(held))

    def __call__(self, value: float) -> float:
        """From 0 to 100."""
        return round(100 * (value - self.low) / ((self.high - self.low) or 1), 2)


def bar(start: float, end: float, scale: Scale, tone: str | None = None) -> Element:
    """A bar between two values, coloured by its direction unless it has a tone."""
    left, right = sorted((scale(start), scale(end)))
    tone = tone or ("good" if end >= start else "bad")
    zero = f"{scale(0)}%"
    return h(
        "svg.bar",
        h("line.axis", x1=zero, x2=zero, y1=0, y2="100%"),
        h(f"rect.{tone}", x=f"{left}%", width=f"{max(right - left, 0.5):.2f}%", y="25%", height="50%", rx=2),
        aria_hidden="true",
    )


def canvas(*shapes: Content) -> Element:
    """A square of 100 by 100, stretched to fill its parent."""
    return h("svg", shapes, viewBox="0 0 100 100", preserveAspectRatio="none")


def points(pairs: Iterable[tuple[float, float]]) -> str:
    """Points on a canvas, with y upwards."""
    return " ".join(f"{x:.2f},{100 - y:.2f}" for x, y in pairs)


def density(alpha: float, beta: float) -> Element:
    """A Beta distribution, scaled to its peak, with a line at its mean."""
    x = np.linspace(0.002, 0.998, 167)
    logs = (alpha - 1) * np.log(x) + (beta - 1) * np.log1p(-x)
    outline = list(zip((100 * x).tolist(), (94 * np.exp(logs - logs.max())).tolist(), strict=True))
    mean = f"{alpha / (alpha + beta):.2%}"
    return h(
        "svg.density",
        canvas(
            h("polygon.band", points=points([(0, 0), *outline, (100, 0)])),
            h("polyline.curve", points=points(outline)),
        ),
        h("line.mark", x1=mean, x2=mean, y1=0, y2="100%"),
        role="img",
        aria_label=f"Beta({alpha:.3g}, {beta:.3g})",
    )
