"""The chart elements that the iterative methods share."""

from typing import Any

import numpy as np

from solver.core.plotting import Line, build_line, downsample_indices
from solver.model.sparse_matrix import Floats

# A change below this ratio of the value range is not visible in a chart.
MIN_VISIBLE_RATIO = 0.002
MAX_MARKERS = 31


def build_log_line(name: str, magnitudes: Floats, colour: str, **options: Any) -> Line:
    """Return a downsampled line for a log axis, omitting the `magnitudes` that are 0."""
    indices = downsample_indices(len(magnitudes))
    options.setdefault("mode", "lines+markers" if len(magnitudes) <= MAX_MARKERS else "lines")
    positive = np.where(magnitudes > 0, magnitudes, np.nan)
    return build_line(name, indices, positive[indices], colour, cliponaxis=False, **options)
