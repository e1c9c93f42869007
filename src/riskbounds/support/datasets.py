"""Tables that are installed with scikit-learn. Their files are read directly, as importing it takes seconds."""

from importlib.metadata import distribution

import pandas as pd

_MEASURES = "radius,texture,perimeter,area,smoothness,compactness,concavity,concave points,symmetry,fractal dimension"


def breast_cancer() -> pd.DataFrame:
    """The Wisconsin diagnostic data of Wolberg, Street and Mangasarian, with scikit-learn's column names."""
    path = distribution("scikit-learn").locate_file("sklearn/datasets/data/breast_cancer.csv")
    names = [form.format(measure) for form in ("mean {}", "{} error", "worst {}") for measure in _MEASURES.split(",")]
    frame = pd.read_csv(str(path), skiprows=1, names=[*names, "diagnosis"])
    return frame.assign(diagnosis=frame["diagnosis"].map({0: "malignant", 1: "benign"}))
