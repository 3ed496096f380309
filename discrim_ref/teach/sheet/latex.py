"""An explanation as a LaTeX document in ASCII, and the notation of its formulas as LaTeX.

A user's names never enter a formula. They stand outside, and are escaped.
"""

from __future__ import annotations

import ast
import re
from typing import Any
from unicodedata import normalize

from ...blocks import Block
from .notation import parse, source
from .steps import Item, Line, SheetText, Step, short_name

PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[a4paper,margin=25mm]{geometry}
\usepackage{amsmath,graphicx}
\raggedright
\setlength{\parskip}{1ex}
\setlength{\lineskiplimit}{3pt}
\setlength{\lineskip}{3pt}
% A character that the standard fonts lack. With XeLaTeX and a font that has it, use \symbol{"#1}.
\newcommand{\unicode}[1]{[U+#1]}
\newcommand{\worked}[2]{\par\hangindent=3em #1$\displaystyle #2$\par}
\newcommand{\fitted}[1]{\par\sbox0{#1}%
  \ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi\par\smallskip}
\begin{document}"""
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u030a\u030c\u0327", "`'^~=.\"rvc"))
LETTERS = {"ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L"}
SYMBOL_IN_SENTENCE = re.compile(r"\b((?:[a-zA-Z]|delta|mu)_[a-z]{1,2})\b")
SUM, PRODUCT, POWER, ATOM = range(4)  # precedences, from the lowest
GREEK = ["beta", "delta", "eta", "mu", "pi", "sigma", "Sigma"]
SYMBOLS = {
    **{name: f"\\{name}" for name in [*GREEK, "det", "exp", "log", "max", "sum"]},
    "argmax": r"\arg\max",
    "inf": r"\infty",
    "T": r"\top",
    "ybar": r"\bar{y}",
    "yhat": r"\hat{y}",
}
MAX_UNBROKEN = 64  # digits, signs and brackets in a group that cannot break across lines
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.BitOr: r"\mid"}

Piece = tuple[str, int]  # LaTeX, and the precedence of its outermost operator


def heading(title: str) -> str:
    return f"{PREAMBLE}\n\\section*{{{escaped(title)}}}"


def section(number: int, step: Step) -> str:
    parts = [rf"\subsection*{{{number}. {escaped(step.title)}}}"]
    parts += [rf"\[ {latex(formula)} \]" for formula in step.formulas]
    parts += map(paragraph, step.blocks)
    if step.functions:
        parts.append(rf"{{\footnotesize Computed by {escaped(step.short_function_names())}.}}")
    if step.on_one_page:  # a minipage resets the spacing and the alignment
        start = r"\begin{minipage}{\linewidth}\raggedright\setlength{\parskip}{1ex}"
        parts = [start, *parts, r"\end{minipage}\bigskip"]
    return "\n".join(parts)


def paragraph(block: Item) -> str:
    if isinstance(block, Line):
        label = "" if block.label is None else rf"{literal(block.label)}:\quad"
        return rf"\worked{{{label}}}{{{latex(' = '.join(block.sides()))}}}"
    if isinstance(block, Block):
        header, *rows = [" & ".join(map(literal, row)) + r" \\" for row in block.rows]
        aligns = "".join("l" if j < block.left else "r" for j in range(len(block.rows[0])))
        start = rf"\fitted{{\begin{{tabular}}{{{aligns}}}"
        return "\n".join([start, header + r" \hline", *rows, r"\end{tabular}}"])
    return f"\n{block.text(literal, words)}\n"


def words(text: str) -> str:
    """A sentence of ours, with symbols such as n_k set as formulas."""
    pieces = enumerate(SYMBOL_IN_SENTENCE.split(text))
    return "".join(f"${latex(piece)}$" if i % 2 else escaped(piece) for i, piece in pieces)


def literal(name: object) -> str:
    if isinstance(name, SheetText) and re.fullmatch(r"-?[\d.]+(e[-+]\d+)?|-?inf", name):
        return f"${latex(name)}$"
    return words(name) if isinstance(name, SheetText) else escaped(short_name(name))


def escaped(text: str) -> str:
    r"""Text that TeX prints as it is.

    >>> print(escaped("Adélie: 5% of $x"))
    Ad\'{e}lie: 5\texttt{\symbol{37}} of \texttt{\symbol{36}}x
    """
    return re.sub(r"[^a-zA-Z0-9 .,:;()/=+'!?-]|(?<=[-'])[-']", character, normalize("NFC", text))


def character(match: re.Match[str]) -> str:
    c = match[0]
    if c.isascii():  # only the typewriter font has them all
        return rf"\texttt{{\symbol{{{ord(c)}}}}}"
    parts = normalize("NFD", c)
    if re.match("[a-zA-Z]", parts) and parts[1:] in ACCENTS:
        return rf"\{ACCENTS[parts[1]]}{{{parts[0]}}}"
    return rf"\{LETTERS[c]}{{}}" if c in LETTERS else rf"\unicode{{{ord(c):04X}}}"


def latex(equation: str) -> str:
    r"""
    >>> print(latex("mu_k = (1 + 2e-05) / sqrt(n_k)"))
    \mu_{k} = \frac{1 + 2 \times 10^{-5}}{\sqrt{n_{k}}}
    """
    return " = ".join(FormulaWriter(side).visit(parse(side))[0] for side in equation.split(" = "))


def symbol(name: str) -> str:
    base, _, index = name.partition("_")
    text = SYMBOLS.get(base, base if len(base) == 1 else rf"\mathrm{{{base}}}")
    index = rf"\mathrm{{{index}}}" if len(index) > 2 else index
    return f"{text}_{{{index}}}" if index else text


def bracketed(text: str) -> str:
    return rf"\bigl({text}\bigr)" if is_long(text) else rf"\left({text}\right)"


def is_long(text: str) -> bool:
    """TeX cannot break a line inside a fraction, a root or tall brackets; long sums avoid them."""
    return len(re.findall(r"[-+()\d.]|cdot", text)) > MAX_UNBROKEN


class FormulaWriter(ast.NodeVisitor):
    """Translates one expression of the notation. Each visit returns a Piece."""

    def __init__(self, notation: str) -> None:
        self.source = source(notation)
        self.depth = 0  # of fractions

    def inside(self, node: ast.expr, least: int = SUM) -> str:
        """The node's LaTeX, in brackets if its precedence is below `least`."""
        text, precedence = self.visit(node)
        return bracketed(text) if precedence < least else str(text)

    def visit_Constant(self, node: ast.Constant) -> Piece:
        digits, _, power = self.source[node.col_offset : node.end_col_offset].partition("e")
        return (rf"{digits} \times 10^{{{int(power)}}}", PRODUCT) if power else (digits, ATOM)

    def visit_Name(self, node: ast.Name) -> Piece:
        return symbol(node.id), ATOM

    def visit_Tuple(self, node: ast.Tuple) -> Piece:
        return ", ".join(map(self.inside, node.elts)), SUM

    def visit_Subscript(self, node: ast.Subscript) -> Piece:
        return f"{self.inside(node.value)}[{self.inside(node.slice)}]", ATOM

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Piece:
        return f"-{self.inside(node.operand, PRODUCT)}", SUM

    def visit_Call(self, node: ast.Call) -> Piece:
        name, argument = ast.unparse(node.func), self.inside(node.args[0])
        if name == "sqrt" and is_long(argument):
            return rf"{bracketed(argument)}^{{1/2}}", POWER
        if name == "sqrt":
            return rf"\sqrt{{{argument}}}", POWER
        if name == "abs":
            return rf"\left\lvert {argument}\right\rvert", ATOM
        if name.startswith(("sum_", "max_", "argmax_")):
            return f"{symbol(name)} {self.inside(node.args[0], PRODUCT)}", PRODUCT
        return symbol(name) + bracketed(argument), ATOM

    def visit_BinOp(self, node: Any) -> Piece:
        if isinstance(node.op, ast.Div):
            return self.quotient(node)
        if isinstance(node.op, ast.Pow):
            return f"{self.inside(node.left, ATOM)}^{{{self.inside(node.right)}}}", POWER
        right = self.inside(node.right, PRODUCT)
        if isinstance(node.op, ast.Mult):
            left = self.inside(node.left, PRODUCT)
            needs_dot = re.match(r"\d|\\frac", right) or re.search(r"\d\.\d|^\\(sqrt|mathrm)", left)
            return left + (r" \cdot " if needs_dot else " ") + right, PRODUCT
        return f"{self.inside(node.left)} {SIGNS[type(node.op)]} {right}", SUM

    def quotient(self, node: ast.BinOp) -> Piece:
        """A fraction; or a slash, if it is long or so deeply nested that it would be tiny."""
        self.depth += 1
        top, precedence = self.visit(node.left)
        bottom, bottom_precedence = self.visit(node.right)
        self.depth -= 1
        if not is_long(top) and self.depth < 2:
            return rf"\frac{{{top}}}{{{bottom}}}", POWER
        top = bracketed(top) if precedence == SUM else top
        return f"{top} / {bracketed(bottom) if bottom_precedence < POWER else bottom}", SUM
