"""The plots of validation and of timelines."""

from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from reid_engine.evaluation.svg import as_svg
from reid_engine.recognition.curves import Curves
from reid_engine.recognition.timelines import Stay

_UNITS = (("Days", 86400), ("Hours", 3600), ("Minutes", 60))


def curves_svg(curves: Curves, threshold: float) -> bytes:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    axes.plot(curves.thresholds, curves.true_positives, label="Known, and named rightly")
    axes.plot(curves.thresholds, curves.true_negatives, "--", label="Unknown, and called new")
    axes.axvline(threshold, color="grey", ls=":", label=f"Threshold: {threshold:.2f}")
    axes.set(xlabel="Threshold (higher calls more crops new)", ylim=(0, 1.02))
    axes.set_title("True-positive and true-negative rates in validation")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    return as_svg(figure)


def timelines_svg(stays: Mapping[str, Sequence[Stay]], start: float, end: float) -> bytes:
    unit, length = next((u for u in _UNITS if end - start >= 3 * u[1]), ("Seconds", 1))
    figure = Figure(figsize=(8, 1.5 + 0.35 * len(stays)), layout="constrained")
    axes = figure.subplots()
    for labelled, style, label in ((True, "s-C1", "With a label"), (False, "o-C0", "Found")):
        axes.plot([], [], style, label=label)
        for row, own in enumerate(stays.values()):
            for stay in (stay for stay in own if stay.labelled == labelled):
                span = [(stay.start - start) / length, (stay.end - start) / length]
                axes.plot(span, [row, row], style, linewidth=3)
    axes.set_yticks(range(len(stays)), list(stays), parse_math=False)
    axes.update_datalim([(0, -0.5), ((end - start) / length, len(stays) - 0.5)])
    axes.invert_yaxis()
    axes.set_xlabel(f"{unit} since the study's first crop")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    return as_svg(figure)
