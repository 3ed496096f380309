"""KNN's prediction for k = 1, 2, 3, ... in one walk through a query's rings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence


def winners(tallies: Sequence[Mapping[int, int]], most: int) -> list[int]:
    """`winner(vote(tallies, k))` for k = 1 to `most`, and perhaps a few more."""
    result: list[int] = []
    votes: dict[int, int] = {}  # from the rings already passed
    rank: dict[int, int] = {}  # the order in which the classes were met, which settles ties
    leader, lead = -1, 0
    for tally in tallies:
        if len(tally) == 1:
            ((c, m),) = tally.items()
            if m == 1:  # the usual case: one row takes one place
                if c in votes:
                    votes[c] = count = votes[c] + 1
                else:
                    votes[c] = count = 1
                    rank[c] = len(rank)
                if count > lead or (count == lead and rank[c] < rank[leader]):
                    leader, lead = c, count
                result.append(leader)
                continue
        for c in sorted(tally):
            votes.setdefault(c, 0)
            rank.setdefault(c, len(rank))
        m = sum(tally.values())
        for left in range(1, min(m, most - len(result)) + 1):
            shared = [votes[c] * m + left * tally.get(c, 0) for c in votes]
            result.append(list(votes)[shared.index(max(shared))])
        if len(result) >= most:
            break
        for c, count in tally.items():
            votes[c] += count
        leader = result[-1]
        lead = votes[leader]
    return result


def averages(sums: Sequence[tuple[int, float]], most: int) -> list[float]:
    """`average(sizes, totals, k)` for k = 1 to `most`, given each ring's (size, total)."""
    result: list[float] = []
    passed = 0.0
    for m, total in sums:
        k = len(result)
        for left in range(1, min(m, most - k) + 1):
            result.append((passed * m + left * total) / ((k + left) * m))
        passed += total
    return result
