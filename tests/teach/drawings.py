"""Read a figure back as a person would: by its tick labels, colours and words."""

import re
from xml.etree import ElementTree

NUMBER = r"-?[\d.]+"


def parse(markup):
    return ElementTree.fromstring(re.sub(' xmlns="[^"]*"', "", markup))


def words(root):
    return [text.text for text in root.iter("text")]


def lines_of(path):
    """The lines of a path, in pixels."""
    lines = []
    for piece in path.get("d").split("M")[1:]:
        x = y = 0
        lines.append([])
        for dx, dy in re.findall(f"({NUMBER}),({NUMBER})", piece):
            x, y = x + float(dx), y + float(dy)
            lines[-1].append((x, y))
    return lines


def encloses(loops, x, y):
    edges = [edge for loop in loops for edge in zip(loop, loop[1:] + loop[:1])]
    crossed = [
        (y0 > y) != (y1 > y) and x < x0 + (y - y0) * (x1 - x0) / (y1 - y0)
        for (x0, y0), (x1, y1) in edges
    ]
    return sum(crossed) % 2 == 1


class Reading:
    """One chart of a figure, with every position turned back into the data's units."""

    def __init__(self, figure, panel=0):
        self.root = parse(f"<g>{figure.panels[panel].content}</g>")
        self.words = words(self.root)
        self.ticks = self.root.findall("g")
        self.drawn = list(self.root.find("svg"))[1:]  # the grid comes first

    def value(self, pixel, side):
        """`side` is 0 for across and 1 for up."""
        places = [line[0][side] for line in lines_of(self.ticks[side].find("path"))]
        labels = [float(label.replace("−", "-")) for label in words(self.ticks[side])]
        slope = (labels[-1] - labels[0]) / (places[-1] - places[0])
        return labels[0] + (pixel - places[0]) * slope

    def values(self, pixels):
        return [(self.value(x, 0), self.value(y, 1)) for x, y in pixels]

    def paths(self, wanted):
        return [path for path in self.drawn if path.tag == "path" and wanted(path.attrib)]

    def curves(self, colour):
        found = self.paths(lambda a: (a.get("stroke"), a["fill"]) == (colour, "none"))
        return [self.values(line) for path in found for line in lines_of(path)]

    def dashed(self):
        return [self.values(lines_of(p)[0]) for p in self.paths(lambda a: "stroke-dasharray" in a)]

    def markers(self, colour):
        found = self.paths(lambda a: a.get("stroke") == a["fill"] == colour)
        return [point for path in found for point in self.values(marker_pixels(path))]

    def rings(self):
        circles = [c for c in self.drawn if c.tag == "circle" and c.get("fill") == "none"]
        return self.values((float(c.get("cx")), float(c.get("cy"))) for c in circles)

    def regions(self):
        """For each tint, in the order of the classes: its loops."""
        return [list(map(self.values, lines_of(p))) for p in self.paths(lambda a: "fill-rule" in a)]


def marker_pixels(path):
    size = float(re.search(NUMBER, path.get("transform", "1"))[0])
    places = re.findall(f"M({NUMBER}),({NUMBER})", path.get("d"))
    return [(float(x) * size, float(y) * size) for x, y in places]


def colours(figure):
    """From each label of the legend to its colour."""
    symbols = {key.label: parse(key.symbol) for key in figure.keys}
    return {label: symbol.get("stroke") or symbol.get("fill") for label, symbol in symbols.items()}


def height_at(curve, x):
    (x0, y0), (x1, y1) = next(pair for pair in zip(curve, curve[1:]) if pair[1][0] >= x)
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
