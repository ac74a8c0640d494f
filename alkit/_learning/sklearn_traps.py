"""Where scikit-learn's tools misread a classifier whose classes were declared."""

import inspect
import warnings
from collections.abc import Sequence

import numpy as np

from alkit._contracts import inputs
from alkit._contracts.capabilities import Label
from alkit._contracts.errors import AlkitWarning, InputError

_ASSUME_SORTED = {"sklearn.metrics._scorer", "sklearn.model_selection._validation"}


def warn_if_columns_are_misread(classes: list[Label]) -> None:
    """These callers ignore `classes_`, and only the stack tells them from any other."""
    if classes == inputs.in_order(classes):
        return
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__") not in _ASSUME_SORTED:
        frame = frame.f_back
    if frame:
        warnings.warn(
            "scikit-learn takes predict_proba's columns to be in sorted order, but classes puts "
            "them in another, so scores such as roc_auc and neg_log_loss come out wrong. Give "
            "classes=sorted(classes), or for a dict, classes=dict(sorted(classes.items())).",
            AlkitWarning,
            stacklevel=3,
        )


def refuse_encoded_labels(y: object, classes: Sequence[Label]) -> None:
    """A number cannot be turned back: it is a rank among labels that this fold may not have."""
    if not (isinstance(y, np.ndarray) and y.ndim == 1 and y.dtype.kind == "i"):
        return
    try:
        inputs.check_known(y.tolist(), list(classes))
    except InputError as error:
        raise InputError(
            f"{error}\nIf this is cross_val_predict, it numbers the labels before it asks for "
            "probabilities. Leave classes out, or give classes=dict(enumerate(sorted(classes)))."
        ) from None
