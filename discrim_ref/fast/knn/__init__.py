"""K nearest neighbours. The training rows at one distance from a query are called a *ring*.

distance        the distance, and which distances tie exactly
kdtree          the index: a tree that rules out far parts of the table
packed_scan     its leaves where there are many columns: rough distances in packed integers
search          the rings around a query
votes           from rings to answers, for many k at once
leave_one_out   the rings of left-out rows, from one index over all the rows
"""
