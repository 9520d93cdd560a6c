"""Average-linkage clustering, in time and memory that grow only as the number of points does."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from engine.models.search.encoders import Vectors

CELL = 2_000  # The most clusters that are all compared with each other.
PASSES = 4  # How often more than that are dealt into cells, each time in another way.
SKETCH = 96  # Dimensions of the rough copy of each point by which they are dealt.

Cluster = list[int]
Rows = Callable[[Sequence[int]], Vectors]  # The vectors of some points, made when they are needed.


def clusters(count: int, rows: Rows, threshold: float) -> list[Cluster]:
    """Join clusters for as long as the mean dot product of their points reaches the threshold."""
    found = [[point] for point in range(count)]
    if count <= CELL:
        return _link(found, rows, threshold) if found else []
    chance = np.random.default_rng(0)
    projection = chance.standard_normal((rows([0]).shape[1], SKETCH), np.float32)
    sketch = np.concatenate([rows(part) @ projection for part in _parts(range(count))])
    for _ in range(PASSES):
        means = np.array([sketch[each].mean(axis=0) for each in found])
        cells = [
            [found[at] for at in cell] for cell in _cells(means, np.arange(len(found)), chance)
        ]
        found = [each for cell in cells for each in _link(cell, rows, threshold)]
        if len(cells) == 1:
            break
    return found


def _parts(points: Sequence[int]) -> list[Sequence[int]]:
    return [points[at : at + CELL] for at in range(0, len(points), CELL)]


def _cells(means: Vectors, among: np.ndarray, chance: np.random.Generator) -> Iterator[np.ndarray]:
    """Halve the points by 2-means until each part fits a cell."""
    if len(among) <= CELL:
        yield among
        return
    points = means[among] - means[among].mean(axis=0)
    side = chance.random(len(among)) < 0.5
    for _ in range(4):
        side = points @ points[side].sum(axis=0) > 0
    if not 0.1 < side.mean() < 0.9:
        side = np.arange(len(among)) < len(among) // 2
    yield from _cells(means, among[side], chance)
    yield from _cells(means, among[~side], chance)


def _link(cell: list[Cluster], rows: Rows, threshold: float) -> list[Cluster]:
    """Follow a chain of nearest neighbours, until two clusters are each other's nearest."""
    means = np.array([sum(rows(part).sum(axis=0) for part in _parts(c)) / len(c) for c in cell])
    alike = means @ means.T
    np.fill_diagonal(alike, -np.inf)
    unfinished, finished, chain = dict(enumerate(cell)), [], list[int]()
    while unfinished:
        chain = chain or [next(iter(unfinished))]
        last = chain[-1]
        nearest = int(alike[last].argmax())
        if alike[last, nearest] < threshold:
            finished.append(sorted(unfinished.pop(chain.pop())))
        elif len(chain) > 1 and alike[last, chain[-2]] >= alike[last, nearest] - 1e-6:
            other, chain = chain[-2], chain[:-2]
            ours, theirs = unfinished.pop(last), unfinished[other]
            share = len(ours) / (len(ours) + len(theirs))
            alike[other] = alike[:, other] = share * alike[last] + (1 - share) * alike[other]
            unfinished[other] = theirs + ours
        else:
            chain.append(nearest)
            continue
        alike[:, last] = -np.inf
    return finished
