"""Means, variances, medians and histograms."""

import numpy as np

from opinions import ALL, EMPTIES, FLOATS, KINDS, REALS, SHAPES, agree, awkward, number, opinion, wide

DEFAULT, SAMPLE, POPULATION = range(3)
# What follows the array, before any dimension: a flag, a bias or weights.
STATISTICS = {
    "mean": [None],
    "mean_weighted": ["weights"],
    "var": [False, True],
    "var_v2": [DEFAULT, SAMPLE, POPULATION],
    "var_weighted": ["weights"],
    "stdev": [None],
    "stdev_v2": [DEFAULT, SAMPLE],
    "median": [None],
}
WHOLE = [f"{name}_all" if "_" not in name else name.replace("_", "_all_") for name in STATISTICS]


def mean(x, dim, weights=1):
    return (x * weights).sum(dim, keepdims=True) / np.broadcast_to(wide(weights), x.shape).sum(dim, keepdims=True)


def distances(x, dim, weights=1):
    """Taking one value from all first keeps the low bits of the largest integers."""
    x = x - x.take([0], dim) if x.size else x
    return x - mean(x, dim, weights)


def statistic(name, data, dim, option, weights):
    x, weights = wide(data), weights if option == "weights" else 1
    if "median" in name:
        ordered, count = np.sort(x, dim), x.shape[dim]
        return (ordered.take([(count - 1) // 2], dim) + ordered.take([count // 2], dim)) / 2
    if "mean" in name:
        return mean(x, dim, weights)
    variance = mean(abs(distances(x, dim, weights)) ** 2, dim, weights)
    if option == SAMPLE:
        variance = variance * x.shape[dim] / wide(x.shape[dim] - 1)
    return np.sqrt(variance) if "stdev" in name else variance


@opinion([*STATISTICS, *WHOLE], dtype=ALL, shape=[*SHAPES[:4], EMPTIES[0]], kind=KINDS, dim=range(2))
def test_statistics(af, name, dtype, shape, kind, dim):
    data, weights = awkward(shape, dtype, kind), abs(awkward(shape, "f32", seed=5)) + 0.1
    for option in STATISTICS[name[3:].replace("_all", "")]:
        arguments = af.upload(data), *[af.upload(weights) if option == "weights" else option] * (option is not None)
        if "_all" in name:
            x, w = (array.reshape(-1, 1, 1, 1) for array in (data, weights))
            got, wanted = np.reshape(number(af, name, *arguments), [1] * 4), statistic(name, x, 0, option, w)
        else:
            got, wanted = af.new(name, *arguments, dim).host(), statistic(name, data, dim, option, weights)
        scale = np.nan_to_num(abs(wide(data)), posinf=0).max(initial=0) if "mean" in name else None
        agree(got, wanted, 0 if kind == "flat" and option is None and dtype in FLOATS else 16, scale)


@opinion("meanvar", dtype=ALL, shape=SHAPES, kind=KINDS[:4], bias=[DEFAULT, SAMPLE])
def test_both_at_once(af, name, dtype, shape, kind, bias):
    data = awkward(shape, dtype, kind)
    means, variances = af.outputs(2, name, af.upload(data), None, bias, 0)
    agree(means, mean(wide(data), 0), 16, abs(wide(data)).max())
    agree(variances, statistic("var", data, 0, bias, 1), 16)


@opinion("cov cov_v2 corrcoef", dtype=REALS, shape=SHAPES[:4], kind=KINDS, of_sample=[0, 1])
def test_varying_together(af, name, dtype, shape, kind, of_sample):
    a, b = (awkward(shape, dtype, kind, seed) for seed in range(2))
    if name == "af_corrcoef":
        x, y = (distances(wide(data).ravel(), 0) for data in (a, b))
        return agree(number(af, name, af.upload(a), af.upload(b)), x @ y / np.sqrt(x @ x) / np.sqrt(y @ y), 64, 1)
    products = distances(wide(a), 0) * distances(wide(b), 0) / wide(shape[0] - of_sample)
    got = af.new(name, af.upload(a), af.upload(b), of_sample)
    agree(got, products.sum(0, keepdims=True), 16, abs(products).sum(0, keepdims=True))


@opinion("histogram", dtype=REALS, kind=KINDS, bins=[1, 10, 257])
def test_histograms(af, name, dtype, kind, bins):
    data = awkward((50, 9), dtype, kind)
    x = wide(data.astype("f8"))[~np.isnan(data)]
    low, high = (float(end) for end in np.quantile(x[np.isfinite(x)], [0.1, 0.9], method="nearest"))
    places = np.nan_to_num((x - low) * bins / (wide(high) - low), nan=0)
    got = af.new(name, af.upload(data), bins, low, high).host().ravel()
    assert got.sum() == x.size
    # A float that is an edge, to rounding, may fall on either side.
    blur = 1e-3 * (dtype in FLOATS or dtype[1:] == "64")
    least, most = ((places[:, None] < np.arange(1, bins) + side).sum(0) for side in (-blur, blur))
    assert ((least <= got.cumsum()[:-1]) & (got.cumsum()[:-1] <= most)).all()
