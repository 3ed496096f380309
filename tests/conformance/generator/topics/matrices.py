"""SPEC 2.1 to 2.3."""

from ..case import CONVENTION, CORE, NUMERICAL, case, relative, within

SPD3 = [[5, 2, -1], [2, 6, 1.5], [-1, 1.5, 4]]
SPD5 = [
    [9, 2, -1, 3, 0.5],
    [2, 8, 1, -2, 1],
    [-1, 1, 7, 0.5, -3],
    [3, -2, 0.5, 10, 2],
    [0.5, 1, -3, 2, 6],
]
LOPSIDED = [[2, -1, 3], [4, 1, 0.5], [-3, 5, 1]]
MIXED_UNITS = [[4e-16, 1.2, 1e-8], [1.2, 9e16, -6e7], [1e-8, -6e7, 2]]
PASCAL = [
    [1, 1, 1, 1, 1, 1],
    [1, 2, 3, 4, 5, 6],
    [1, 3, 6, 10, 15, 21],
    [1, 4, 10, 20, 35, 56],
    [1, 5, 15, 35, 70, 126],
    [1, 6, 21, 56, 126, 252],
]


# fmt: off
def cases():
    return [*factors(), *systems(), *determinants(), *eigenproblems()]


def factors():
    def cholesky(name, level, why, A, **more):
        return case(f"cholesky-{name}", "2.1", level, why, "cholesky", "L", A=A, **more)

    def triangular(name, why, L, b):
        return case(f"triangular-{name}", "2.1", CORE, why, "triangular", "forward backward",
                    L=L, b=b)

    return [
        cholesky("scalar", CORE, "The factor of a variance is its standard deviation.", [[6.25]]),
        cholesky("lower", CORE, "The factor is the lower triangle, not the upper.",
                 [[4, 2], [2, 10]]),
        cholesky("three", CORE, "From the third row on, earlier columns must be subtracted.", SPD3),
        cholesky("five", CORE, "Sums of several terms expose a wrong loop bound.", SPD5),
        cholesky("mixed-units", NUMERICAL, "A pivot of 4e-16 is small, not zero.", MIXED_UNITS,
                 tolerance=relative(1e-12)),
        cholesky("nearly-singular", NUMERICAL, "A correlation of 0.999999 needs no added jitter.",
                 [[1, 0.999999], [0.999999, 1]], tolerance=relative(1e-8)),
        triangular("two", "The backward solve uses the transpose.", [[2, 0], [1, 3]], [4, 11]),
        triangular("four", "Each unknown needs all of those found before it.",
                   [[2, 0, 0, 0], [-1, 3, 0, 0], [0.5, 4, 1.5, 0], [7, -2, 5, 0.25]],
                   [1, -2, 3, 5]),
    ]


def systems():
    def solve(name, level, why, A, b, **more):
        return case(f"solve-{name}", "2.2", level, why, "solve", "x", A=A, b=b, **more)

    def inverse(name, level, why, A, **more):
        return case(f"inverse-{name}", "2.2", level, why, "inverse", "inverse", A=A, **more)

    return [
        solve("unsymmetric", CORE, "Solving with the transpose gives another answer.",
              LOPSIDED, [1, 2, 3]),
        solve("zero-pivot", CORE, "A zero in the corner needs a row swap.",
              [[0, 2, 1], [3, 0, -1], [1, 4, 0]], [7, 0, 9]),
        solve("negative-pivot", CORE, "The pivot is the largest in magnitude, not in value.",
              [[0, 2], [-3, 1]], [4, 5]),
        solve("five", CORE, "Every row is changed at every step.", SPD5, [1, 0, -2, 3.5, 4]),
        solve("tiny-pivot", NUMERICAL, "Pivot on the largest magnitude, not the first nonzero.",
              [[1e-20, 1], [-1, 1]], [1, 2]),
        solve("mixed-units", NUMERICAL, "Rows of very different sizes are not dependent.",
              MIXED_UNITS, [1e-8, 3e8, 1], tolerance=relative(1e-10)),
        inverse("scalar", CORE, "The inverse of a 1 by 1 matrix is a reciprocal.", [[-8]]),
        inverse("unsymmetric", CORE, "The result must not come out transposed.", LOPSIDED),
        inverse("permutation", CORE, "Row swaps must reach the right-hand side too.",
                [[0, 0, 2], [4, 0, 0], [0, 5, 0]]),
        inverse("pascal", NUMERICAL, "The condition number is 1e5, and the answer whole numbers.",
                PASCAL, tolerance=within(1e-10)),
        inverse("tiny", NUMERICAL, "A determinant of 5e-40 does not make a matrix singular.",
                [[2e-20, 1e-20], [1e-20, 3e-20]], tolerance=relative(1e-12)),
    ]


def determinants():
    def determinant(name, level, why, A, **more):
        return case(f"determinant-{name}", "2.2", level, why, "determinant", "determinant",
                    A=A, **more)

    return [
        determinant("general", CORE, "The matrix need not be symmetric.", LOPSIDED),
        determinant("one-swap", CORE, "A row swap changes the sign.", [[0, 2], [3, 1]]),
        determinant("two-swaps", CORE, "Two row swaps change it back.",
                    [[0, 0, 2], [4, 0, 0], [0, 5, 0]]),
        determinant("five", CORE, "The diagonal rule for 3 by 3 does not carry over.", SPD5),
        determinant("singular", CONVENTION, "A singular matrix has determinant 0, not an error.",
                    [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
        determinant("tiny", NUMERICAL, "A small determinant keeps its digits.",
                    [[2e-20, 1e-20], [1e-20, 3e-20]], tolerance=relative(1e-12)),
    ]


def eigenproblems():
    def eigen(name, level, why, A, want="values vectors", **more):
        signs = {"up_to_sign": ["vectors"]} if "vectors" in want else {}
        return case(f"eigen-{name}", "2.3", level, why, "eigen", want, A=A, **signs, **more)

    return [
        eigen("equal-diagonal", CORE, "A rotation formula can divide by zero here.",
              [[2, 1], [1, 2]]),
        eigen("diagonal", CORE, "Nothing to rotate, but the values must still be sorted.",
              [[1, 0, 0], [0, 5, 0], [0, 0, 3]]),
        eigen("three", CORE, "Each vector goes with its own value, as a row.", SPD3),
        eigen("five", CORE, "One sweep of rotations is not enough.", SPD5),
        eigen("indefinite", CORE, "The order is by value, not by magnitude.",
              [[1, 4, 0], [4, -6, 2], [0, 2, 3]]),
        eigen("repeated", CORE, "A repeated value appears twice.",
              [[3, 1, 1], [1, 3, 1], [1, 1, 3]], want="values"),
        eigen("pascal", NUMERICAL, "Values from 0.003 to 333 need full convergence.", PASCAL,
              tolerance=within(1e-11)),
        eigen("tiny", NUMERICAL, "An absolute stopping rule stops before it starts.",
              [[3e-20, 1e-20], [1e-20, 2e-20]], tolerance=relative(1e-12)),
    ]
