"""Writes spec/MISTAKES.md from the package's catalogue: python3 -m tests.conformance.catalogue"""

from discrim_ref.mistakes.catalogue import MISTAKES
from tests.conformance.generator.pack import SPEC, pack

PAGE = SPEC / "MISTAKES.md"
INTRODUCTION = """# The mistakes that `check` can name

This page is generated from the checker's catalogue. It is no part of the [specification](SPEC.md).

A mistake is the specification with one step done differently. `--allow` takes any of these ids. If
a mistake has defensible forms, its id covers only those. A limit has no answers of its own, so the
cases that it explains stay unverified.
"""


def forms(mistake):
    """The names of its forms, with the defensible ones apart."""
    names = ["the plain form" if mistake.defensible and not n else n for n in mistake.form_names]
    defensible, others = names[: len(mistake.defensible)], names[len(mistake.defensible) :]
    return "; ".join(defensible), "; ".join(filter(None, others))


def page():
    groups = {
        "Formulas": [m for m in MISTAKES.values() if m.forms and m.level == "core"],
        "Conventions": [m for m in MISTAKES.values() if m.level == "convention"],
        "Limits": [m for m in MISTAKES.values() if not m.forms],
    }
    lines = [INTRODUCTION]
    for title, mistakes in groups.items():
        lines += [f"## {title}\n", "| Id | Section | What it is | Defensible forms | Other forms |"]
        lines.append("|---|---|---|---|---|")
        for m in sorted(mistakes, key=lambda m: m.section):
            lines.append(f"| {' | '.join([f'`{m.id}`', m.section, m.summary, *forms(m)])} |")
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_bytes(page().encode("utf-8"))
    pack()
