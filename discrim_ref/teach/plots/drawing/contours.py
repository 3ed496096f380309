"""The outlines of the regions into which a classifier divides the unit square.

The classifier is evaluated on a grid. Where two neighbouring nodes differ, bisection finds the
crossing, and the crossings are joined into loops (marching squares, for any number of classes).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product

from .svg import Point

Classify = Callable[[Sequence[Point]], Sequence[int]]
Node = tuple[int, int]
Edge = tuple[Node, Node]  # two neighbouring nodes, the lesser first
Grid = dict[Node, int]

CELLS = 96  # along each side
BISECTIONS = 4
OUTSIDE = -1  # the class of the nodes around the square, which closes every outline


def outlines(classify: Classify) -> dict[int, list[list[Point]]]:
    """For each class, closed loops that enclose its region by the even-odd rule."""
    nodes = list(square(0, CELLS + 1))
    grid = dict.fromkeys(square(-1, CELLS + 2), OUTSIDE)
    grid.update(zip(nodes, classify(list(map(point, nodes)))))
    cells = [crossed_edges(grid, corner) for corner in mixed_cells(grid)]
    place = crossings({edge for cell in cells for edge, _ in cell}, grid, classify)
    segments: dict[int, dict[Edge, tuple[list[Point], Edge]]] = {}
    for cell in cells:
        via = [middle([place[edge] for edge, _ in cell])] if len(cell) > 2 else []
        for (start, k), (end, _) in zip(cell, cell[1:] + cell[:1]):
            segments.setdefault(k, {})[start] = [place[start], *via], end
    return {k: list(loops(steps)) for k, steps in sorted(segments.items()) if k != OUTSIDE}


def square(first: int, stop: int) -> Iterator[Node]:
    return product(range(first, stop), range(first, stop))


def point(node: Node) -> Point:
    return node[0] / CELLS, node[1] / CELLS


def middle(points: Sequence[Point]) -> Point:
    xs, ys = zip(*points)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def mixed_cells(grid: Grid) -> Iterator[Node]:
    """The lower left corners of the cells whose corners are not all of one class."""
    for i, j in square(-1, CELLS + 1):
        if not grid[i, j] == grid[i + 1, j] == grid[i, j + 1] == grid[i + 1, j + 1]:
            yield i, j


def crossed_edges(grid: Grid, corner: Node) -> list[tuple[Edge, int]]:
    """Going round a cell: each edge on which the class changes, and the class that follows."""
    i, j = corner
    walk = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1), (i, j)]
    return [((min(a, b), max(a, b)), grid[b]) for a, b in zip(walk, walk[1:]) if grid[a] != grid[b]]


def crossings(edges: set[Edge], grid: Grid, classify: Classify) -> dict[Edge, Point]:
    """Where on each edge the class changes."""
    place = {(a, b): point(a) for a, b in edges if grid[b] == OUTSIDE}
    place.update({(a, b): point(b) for a, b in edges if grid[a] == OUTSIDE})
    inner = sorted(edges - place.keys())
    ends = [[point(a), point(b)] for a, b in inner]
    for _ in range(BISECTIONS if inner else 0):
        middles = list(map(middle, ends))
        for (a, _b), pair, halfway, k in zip(inner, ends, middles, classify(middles)):
            pair[0 if k == grid[a] else 1] = halfway
    return {**place, **dict(zip(inner, map(middle, ends)))}


def loops(steps: dict[Edge, tuple[list[Point], Edge]]) -> Iterator[list[Point]]:
    while steps:
        edge, loop = next(iter(steps)), []
        while edge in steps:
            points, edge = steps.pop(edge)
            loop += points
        yield [*loop, loop[0]]
