"""Drawing in SVG. Nothing here knows of any model.

text_layout, svg, style    the width of text; elements as strings; colours and markers
axis, chart                ticks and their labels; one panel, drawn on in the data's units
figure                     panels with a legend and a note
contours                   the outlines of a classifier's regions
"""
