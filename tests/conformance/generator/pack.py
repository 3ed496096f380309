"""Copies spec/ into the package, as one file: python3 -m tests.conformance.generator.pack"""

from .samples import ROOT

SPEC = ROOT / "spec"
HEADER = "A generated copy of spec/. Edit that, then: python3 -m tests.conformance.generator\n"
TOPICS = [
    *("matrices", "probability", "estimates", "discriminant", "naive-bayes", "logistic"),
    *("linear", "neighbours", "metrics", "validation", "slides", "refusals"),
]


def pack():
    adapters = sorted(f"adapters/{path.name}" for path in SPEC.glob("adapters/*.*"))
    names = ["SPEC.md", "MISTAKES.md", "case.schema.json", *adapters]
    names += [f"cases/{topic}.json" for topic in TOPICS]
    text = "".join(f"==> {name} <==\n{(SPEC / name).read_text('utf-8')}" for name in names)
    (ROOT / "discrim_ref/conformance/cases/suite.txt").write_bytes((HEADER + text).encode("utf-8"))


if __name__ == "__main__":
    pack()
