"""What passes between the checker and an implementation: cases and answers (SPEC 9.1 to 9.3)."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches
from fnmatch import fnmatchcase
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ..errors import DiscrimError, listing, quote

FORMAT = 1
LEVELS: tuple[str, ...] = ("core", "numerical", "convention")

Json = dict[str, Any]


@dataclass(frozen=True)
class Case:
    """One question and its exact answer. spec/case.schema.json describes the fields."""

    id: str
    topic: str
    why: str
    section: str
    level: str
    op: str
    input: Json
    want: list[str]
    tolerance: dict[str, float]
    expect: Json
    up_to_sign: list[str] = field(default_factory=list)
    large_offset: bool = False
    printed: list[Json] = field(default_factory=list)

    @property
    def subject(self) -> str:
        """The model that is cross-validated or tuned, if there is one; otherwise the operation."""
        return str(self.input.get("model", self.op))

    @cached_property
    def question(self) -> str:
        """All that its answer depends on, as a key for caches."""
        return json.dumps([self.op, self.input, self.want])

    def request(self) -> str:
        """The line that an adapter is sent. It holds nothing of the answer."""
        question = {"id": self.id, "op": self.op, "input": self.input, "want": self.want}
        return json.dumps({"format": FORMAT, **question})

    def is_named_by(self, pattern: str) -> bool:
        """Whether `pattern` is this case's topic, operation, section, or a glob for its id."""
        in_section = f"{self.section}.".startswith(f"{pattern}.")
        return in_section or pattern in (self.topic, self.op) or fnmatchcase(self.id, pattern)


# The kinds of answer that an implementation can give.
OUTPUT, ERROR, UNSUPPORTED, CRASH = KINDS = "output", "error", "unsupported", "crash"
# The kinds that record what the checker itself saw. `parse` never gives them.
BROKEN = "broken"  # The process died, hung, or wrote something other than an answer.
VALUE_ERROR = "value-error"  # A Python class raised one: a refusal that has no code.
REFUSALS = (  # the codes of SPEC 1.3
    *(
        "bad-value",
        "bad-shape",
        "bad-parameter",
        "one-class",
        "too-few-rows",
        "singular-covariance",
    ),
    *("separation", "unseen-value", "not-fitted", "bad-file", "too-large"),
)


@dataclass(frozen=True)
class Answer:
    """What came back for one case."""

    kind: str
    text: str = ""  # the refusal's code, the reason for declining, or what went wrong
    outputs: Json = field(default_factory=dict)
    message: str = ""  # any further explanation
    labels: Sequence[Any] = ()  # what the code was given for the sorted classes, if not their names
    is_beyond_limit: bool = False  # whether it was declined for a limit that the mark forgives
    uses_our_model: bool = False  # whether the checker gave a cross-validation its model and metric

    @classmethod
    def from_json(cls, fields: Json) -> Answer:
        """From an object of the protocol, or a case's `expect`. Unknown keys are ignored."""
        kind, message = next(k for k in KINDS if k in fields), str(fields.get("message") or "")
        if kind == OUTPUT:
            return cls(kind, "", fields[kind], message)
        return cls(kind, fields[kind], {}, message)

    def as_json(self) -> Json:
        content = self.outputs if self.kind == OUTPUT else self.text
        return {self.kind: content, **({"message": self.message} if self.message else {})}

    def declined(self, case: Case) -> list[str]:
        """The wanted outputs that the implementation says it cannot give."""
        if self.kind == UNSUPPORTED:
            return case.want
        return [name for name in case.want if self.outputs.get(name) == UNSUPPORTED]


@dataclass
class Transcript:
    """An implementation's answers by case id, and why it was asked no further, if so."""

    answers: dict[str, Answer] = field(default_factory=dict)
    stopped: str | None = None
    notes: list[str] = field(default_factory=list)  # what the reader should know of how it was run
    cannot_run: list[str] = field(default_factory=list)  # operations whose code is surely broken
    unwritten: dict[str, list[str]] = field(default_factory=dict)  # a starter's stubs, by operation


Ask = Callable[[Sequence[Case]], Transcript]  # an implementation, however it is reached


class ProtocolError(Exception):
    """An adapter did something other than answer. The message completes "The adapter ..."."""


def parse(line: bytes) -> tuple[str, Answer]:
    """The id and the answer on a line, which must hold exactly one of `KINDS`."""
    quoted = safe_text(line[:200].decode("utf-8", "replace").strip(), 80)
    try:
        fields = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        problem = f"wrote a line that is not JSON (logs go to stderr): {quoted}"
        raise ProtocolError(problem) from None
    if not isinstance(fields, dict) or not isinstance(fields.get("id"), str):
        raise ProtocolError(f'wrote a line that is not an object with an "id": {quoted}')
    kinds = [kind for kind in KINDS if kind in fields]
    if not kinds and "input" in fields:
        raise ProtocolError("echoed the request instead of answering it")
    if len(kinds) != 1 or not isinstance(fields[kinds[0]], dict if OUTPUT in kinds else str):
        raise ProtocolError(
            'must give one of "output" (an object), "error", "unsupported" or "crash" (text), '
            f"but wrote: {quoted}"
        )
    if kinds == [ERROR] and fields[ERROR] not in REFUSALS:
        code = safe_text(fields[ERROR], 40)
        raise ProtocolError(f'refused with "{code}", which is no code of SPEC 1.3 (see "crash")')
    return fields["id"], Answer.from_json(fields)


class Output(NamedTuple):
    """One output of a fitted model (SPEC 9.3)."""

    axes: str  # what its nested lists run over; "logit" is a class, and is absent if there are two
    source: str = ""  # the attribute (which ends in _) or the method that gives it in this package
    title: str = ""  # `golden` gives the outputs that have one
    spellings: str = ""  # the attribute's possible names in someone else's class, without the _
    portable: bool = False  # whether all implementations define it alike, so new cases may want it
    is_prediction: bool = False  # A model passes only if one of these was checked.

    @property
    def is_attribute(self) -> bool:
        return self.source.endswith("_")


OUTPUTS = {  # in the order of the calculation
    "dropped": Output("column", "dropped_", "Dropped columns"),
    "classes": Output("class", "classes_", "Classes", "classes"),
    "priors": Output("class", "priors_", "Prior probabilities", "priors class_prior"),
    "means": Output("class column", "means_", "Class means", "means", portable=True),
    "covariance": Output(
        "column column", "covariance_", "Pooled covariance", "covariance", portable=True
    ),
    "covariances": Output(
        "class column column", "covariances_", "Covariance", "covariances covariance", portable=True
    ),
    "distributions": Output("class column", title="Distributions"),  # in `golden` only
    "explained": Output("axis", "explained_variance_ratio_"),
    "intercept": Output("logit", "intercept_", "Intercept", "intercept", portable=True),
    "coef": Output("logit column", "coef_", "Coefficients", "coef", portable=True),
    "standard_errors": Output("logit term", title="Standard errors"),
    "joint": Output("query class"),
    "scores": Output("query class", "discriminant_scores", "Scores"),
    "log_proba": Output(
        "query class", "predict_log_proba", "Log probabilities", is_prediction=True
    ),
    "distances": Output("query neighbour", title="Distances to the nearest rows"),
    "shares": Output("query row"),
    "proba": Output(
        "query class", "predict_proba", "Probabilities", portable=True, is_prediction=True
    ),
    "predict": Output("query", "predict", "Predictions", portable=True, is_prediction=True),
    "thresholded": Output("query", is_prediction=True),
}
PREDICTIONS = {name for name, output in OUTPUTS.items() if output.is_prediction}


def encode(value: Any) -> Any:
    """A result as JSON holds it: floats for exact numbers, and text for what is not finite.

    >>> encode({"scores": (Fraction(3, 2), -math.inf)})
    {'scores': [1.5, '-Infinity']}
    """
    if isinstance(value, dict):
        return {key: encode(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [encode(item) for item in value]
    if not isinstance(value, (float, Decimal, Fraction)):
        return value
    number = float(value) + 0.0  # The sum clears the sign of a zero.
    if math.isfinite(number):
        return number
    return "NaN" if math.isnan(number) else "Infinity" if number > 0 else "-Infinity"


def leaves(value: Any) -> Iterator[Any]:
    """Every item of a JSON value that is not itself a list or an object."""
    if isinstance(value, (list, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


def is_finite_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e308


def numbers_in(value: Any) -> Iterator[float]:
    return filter(is_finite_number, leaves(value))


def is_list(value: Any, length: int) -> bool:
    return isinstance(value, list) and len(value) == length


def safe_text(text: str, limit: int = 160) -> str:
    r"""Someone else's text as one short line of printable ASCII, safe in a terminal or in XML.

    >>> print(safe_text("red\x1b[31m\n"))
    red\x1b[31m\n
    """
    shown = "".join(c if " " <= c <= "~" else ascii(c)[1:-1] for c in text[: limit + 1])
    return shown if len(shown) <= limit else shown[: limit - 3] + "..."


def unknown(kind: str, name: str, names: Collection[str]) -> DiscrimError:
    """The error for a name that is not among `names`, with the nearest ones that are."""
    nearest = get_close_matches(name, sorted(names), n=3, cutoff=0)
    return DiscrimError(
        "bad-parameter", f"there is no {kind} {quote(name)}; the nearest are {listing(nearest)}"
    )
