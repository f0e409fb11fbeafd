"""The experiment's plot. It stands apart from the others, which need none of its statistics."""

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from reid_engine.evaluation.svg import as_svg
from reid_engine.recognition.experiment import Experiment, mean_scores


def experiment_svg(experiment: Experiment) -> bytes:
    """A thin line for each classifier that was kept, and a thick one for their mean."""
    figure = Figure(figsize=(9, 4), layout="constrained")
    ways = (("Forward", experiment.forward, "o-C0"), ("Backward", experiment.backward, "s--C1"))
    for axes, measure in zip(figure.subplots(1, 2, sharey=True), ("accuracy", "f1"), strict=True):
        for label, direction, style in ways:
            for own in direction.values():
                values = [getattr(score, measure) for score in own.values()]
                axes.plot(list(own), values, style, linewidth=0.7, markersize=3, alpha=0.5)
            means = mean_scores(direction, measure)
            axes.plot(list(means), list(means.values()), style, linewidth=2.5, label=label)
        axes.set(title=measure.title(), xlabel="Days from the day learned", ylim=(0, 1.02))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
    figure.suptitle(experiment.verdict)
    return as_svg(figure)
