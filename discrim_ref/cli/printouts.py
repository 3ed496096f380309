"""What several commands print: the title that describes the table, and results as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ..text import count

if TYPE_CHECKING:  # a command imports only the parts that it runs
    from ..data.dataset import Dataset
    from ..models.base import Model
    from ..selection.cross_validate import CrossValidation
    from ..selection.evaluate import Evaluation

Json = dict[str, Any]


def data_title(data: Dataset) -> str:
    size = f"{count(len(data.y), 'row')}, {count(len(data.X.columns), 'predictor')}"
    return f"{data.name}: {data.target} from {size}"


def notices_json(data: Dataset, notices: list[str]) -> Json:
    """The notices about the table, and those about the splits and fits."""
    return {"decisions": data.notices, "notices": notices}


def model_json(model: Model) -> Json:
    return {"model": model.name, "params": model.get_params()}


def evaluation_json(evaluation: Evaluation) -> Json:
    result: Json = {"rows": evaluation.rows, **evaluation.scores}
    if evaluation.confusion:
        result.update(confusion=evaluation.confusion, positive=evaluation.positive)
        result.update(by_class=evaluation.by_class, macro_averages=evaluation.macro_averages)
    return result


def validation_json(result: CrossValidation) -> Json:
    if result.error:
        return {"mean": None, "error": {"code": result.error.code, "message": result.error.message}}
    return {"mean": result.mean, "standard_error": result.standard_error, "scores": result.scores}
