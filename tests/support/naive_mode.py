"""Mode clustering straight from its definition, on the full matrix of distances."""

import itertools

import numpy as np


def distances(points):
    total = np.zeros((len(points), len(points)))
    for column in np.asarray(points, float).T:
        total += np.subtract.outer(column, column) ** 2
    return np.sqrt(total)


def by_first_appearance(labels):
    numbers = {0: 0}
    return [numbers.setdefault(label, len(numbers)) for label in labels]


def mean(values):
    return np.cumsum(values)[-1] / len(values) if len(values) else 0.0


def clusters_of(labels):
    labels = np.array(by_first_appearance(labels))
    return [np.flatnonzero(labels == number) for number in range(1, labels.max() + 1)]


def mode_labels(points, radii, threshold, merge="nn", strict=False):
    d = distances(points)
    labels = np.zeros(len(d), int)

    def figure(cluster, point):
        if merge == "rj":
            return mean(d[point, cluster])
        inner = d[np.ix_(cluster, cluster)][np.triu_indices(len(cluster), 1)]
        return mean(np.sort(inner)[:threshold])

    for radius in radii:
        in_reach = d < radius if strict else d <= radius
        for point in np.flatnonzero(((d <= radius).sum(axis=1) > threshold) & (labels == 0)):
            added = np.flatnonzero((labels > 0) & in_reach[point])
            labels[point] = labels[added[d[point, added].argmin()]] if len(added) else point + 1
        for ours, theirs in itertools.combinations(clusters_of(labels), 2):
            i, j = divmod(d[np.ix_(ours, theirs)].argmin(), len(theirs))
            a, b = ours[i], theirs[j]
            if merge == "nn":
                linked = in_reach[a, b]
            else:
                linked = d[a, b] < (figure(ours, a) + figure(theirs, b)) / 2
            if linked:
                labels[labels == labels[b]] = labels[a]
    return by_first_appearance(labels)


def variance_ratio(points, labels, between):
    clusters = clusters_of(labels)
    if len(clusters) < 2:
        return np.nan
    centres = np.array([points[cluster].mean(axis=0) for cluster in clusters])
    offsets = np.vstack([points[c] - centre for c, centre in zip(clusters, centres, strict=True)])
    if between == "nn":
        d = distances(points)
        gaps = np.array([d[np.ix_(a, b)].min() for a, b in itertools.combinations(clusters, 2)])
    else:
        gaps = distances(centres)[np.triu_indices(len(centres), 1)]
    return (gaps**2).mean() / (offsets**2).sum(axis=1).mean()


def mutual_reach(points, threshold):
    d = distances(points)
    entry = np.sort(d, axis=1)[:, threshold]
    return np.maximum(d, np.maximum.outer(entry, entry)) * (1 - np.eye(len(d)))


def random_case(seed):
    """Points, a radius and a threshold. The radius is one of the distances, so ties are sure."""
    rng = np.random.default_rng(seed)
    n, width = int(rng.integers(12, 220)), int(rng.choice([1, 2, 2, 3, 3, 3, 4, 7]))
    side = max(2, round((n * rng.choice([0.2, 1, 3])) ** (1 / width)))
    blobs = rng.normal(size=(n, width)) + 5 * rng.integers(0, 2, (n, width))
    grid = rng.integers(0, side, (n, width)).astype(float)
    points = [blobs, grid, grid * 0.1 + 7, np.unique(grid, axis=0), blobs.round(1)][seed % 5]
    threshold = int(rng.integers(1, min(len(points), 9)))
    d = distances(points)
    entry = np.sort(d, axis=1)[:, threshold]
    return points, float(rng.choice(entry[entry > 0] if entry.any() else d[d > 0])), threshold
