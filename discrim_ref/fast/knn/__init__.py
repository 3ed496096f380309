"""K nearest neighbours. The training rows at one distance from a query are called a *ring*.

distance        the distance, and which distances tie exactly
kdtree          an index for few columns
packed_scan     an index for many columns
search          the rings around a query
votes           from rings to answers, for many k at once
leave_one_out   the rings of left-out rows, from one index over all the rows
"""
