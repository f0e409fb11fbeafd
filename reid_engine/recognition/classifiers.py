"""The transfer-learned classifiers that the experiment compares."""

from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from reid_engine.recognition.appearance import copies_for
from reid_engine.recognition.describing import Describer
from reid_engine.recognition.examples import example_of
from reid_engine.recognition.experiment import Classifier
from reid_engine.recognition.training import train_book
from reid_engine.studies.crops import StudyCrop

REFERENCE_BOOK = "reference book"


def classifiers(
    describer: Describer, labels: Mapping[StudyCrop, str], encoders: Sequence[str]
) -> dict[str, Classifier]:
    """Homeward's own and one for each encoder, over the crops in the order of `labels`.

    Each looks at a crop only when asked to, so one that is dropped never sees most days.
    """
    crops, names = list(labels), list(labels.values())

    def reference_book(learned: Sequence[int], asked: Sequence[int]) -> list[str]:
        taught = describer.appearances([crops[row] for row in learned], copies_for(len(learned)))
        pairs = zip(learned, taught, strict=True)
        book = train_book([example_of(crops[row], rows, names[row]) for row, rows in pairs])
        answers = book.identify(describer.appearances([crops[row] for row in asked]))
        return [answer.nearest for answer in answers]

    def last_layer(encoder: str) -> Classifier:
        """The encoder stays frozen under a new layer, which learns by cross-entropy."""

        def classify(learned: Sequence[int], asked: Sequence[int]) -> list[str]:
            taught, unseen = (
                np.stack(describer.vectors([crops[row] for row in rows], encoder))
                for rows in (learned, asked)
            )
            layer = LogisticRegression(class_weight="balanced", max_iter=1000)
            fitted = make_pipeline(StandardScaler(), layer).fit(taught, [names[r] for r in learned])
            return list(map(str, fitted.predict(unseen)))

        return classify

    return {REFERENCE_BOOK: reference_book} | {name: last_layer(name) for name in encoders}
