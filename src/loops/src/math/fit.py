"""Prints coefficients.rs: `python fit.py > coefficients.rs`, then rustfmt. Needs mpmath.

Each polynomial is the shortest whose weighted error, which is its share of its user's relative error, meets the goal.
"""

import struct

from mpmath import mp, mpf

mp.dps = 80
GOALS = {"single": mpf(2) ** -26, "double": mpf(2) ** -55}
NODES = 72


def fit(function, low, high, weight, goal):
    points = [low + (high - low) * (1 + mp.cospi(mpf(2 * n + 1) / (2 * NODES))) / 2 for n in range(NODES)]
    weights = [abs(weight(x)) for x in points]
    wanted = [function(x) * w for x, w in zip(points, weights)]

    def solve(columns, emphasis):
        scaled = [[c * e for c, e in zip(column, emphasis)] for column in columns]
        normal = mp.matrix([[mp.fdot(a, b) for b in columns] for a in scaled])
        terms = list(mp.lu_solve(normal, [mp.fdot(a, wanted) for a in scaled]))
        return terms, [abs(mp.fdot(terms, row) - y) for row, y in zip(zip(*columns), wanted)]

    columns = [weights]
    while True:
        columns.append([c * x for c, x in zip(columns[-1], points)])
        emphasis = [1] * NODES
        terms, errors = solve(columns, emphasis)
        if max(errors) > 3 * goal:
            continue
        # Lawson's iteration moves least squares towards the least maximum.
        for _ in range(5):
            emphasis = [e * error / goal for e, error in zip(emphasis, errors)]
            terms, errors = solve(columns, emphasis)
        if max(errors) <= goal:
            return terms


def table(name, meaning, function, low, high, weight, goals=GOALS):
    lists = {}
    for precision, goal in goals.items():
        top = high[precision] if isinstance(high, dict) else high
        terms = [float(term) for term in fit(function, mpf(low), mpf(top), weight, goal)]
        lists[precision] = [shortest(term) if precision == "single" else repr(term) for term in terms]
    single, double = lists.get("single", []), lists["double"]
    print(f"\n/// `{meaning}`\npub const {name}: Polynomial<{len(single)}, {len(double)}> =")
    print(f"Polynomial {{ single: [{', '.join(single)}], double: [{', '.join(double)}] }};")


def shortest(value):
    bits = struct.pack("f", value)
    (value,) = struct.unpack("f", bits)
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 10))
    return repr(next(text for text in rounded if struct.pack("f", text) == bits))


def odd(name, function, high, weight=lambda z: z, goals=GOALS):
    meaning = f"{name.lower().removesuffix('_short')}(x) = x + x³ P(x²)"
    table(name, meaning, lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, 0, high, weight, goals)


def exp(name, goals):
    table(name, "exp(x) = 1 + x + x² P(x)", lambda x: (mp.expm1(x) - x) / x**2, -0.347, 0.347, lambda x: x, goals)


def erfc_scaled(t):
    x = 3 * (1 + t) / (1 - t)
    return mp.erfc(x) * mp.exp(x * x) * (1 + 2 * x) - 1


def stirling(z):
    x = 1 / mp.sqrt(z)
    return (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2) * x


def double(bits):
    return {"double": mpf(2) ** -bits}


print("//! Minimax polynomials, lowest term first. `fit.py` prints this file.\n")
print('#![allow(clippy::approx_constant, reason = "a fitted term may lie near a constant")]\n')
print("use super::float::Polynomial;")
exp("EXP", GOALS)
exp("EXP_SHORT", double(30))
table("LOG", "log(1 + x) = x + x² P(x)", lambda x: (mp.log1p(x) - x) / x**2, -0.293, 0.4143, lambda x: x)
odd("ATANH_SHORT", mp.atanh, 0.02944, goals=double(36))
table(
    "ATANH_TAIL",
    "atanh(x) = x + x³ / 3 + x⁵ P(x²)",
    lambda z: (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1 - z / 3) / z**2,
    0,
    0.02944,
    lambda z: z * z,
    double(67),
)
odd("SIN", mp.sin, 0.63)
table("COS", "cos(x) = 1 + x² P(x²)", lambda z: (mp.cos(mp.sqrt(z)) - 1) / z, 0, 0.63, lambda z: z / mp.cos(z))
odd("ASIN", mp.asin, 0.25)
odd("ATAN", mp.atan, 1)
table("ERF", "erf(x) = x + x P(x²)", lambda z: mp.erf(mp.sqrt(z)) / mp.sqrt(z) - 1, 0, 1, lambda z: 0.5)
table(
    "ERF_TAIL",
    "erf(1 + x) = 1 - P(x)⁴",
    lambda x: mp.erfc(1 + x) ** 0.25,
    0,
    {"single": 2.92, "double": 4.93},
    lambda x: 4 * mp.erfc(1 + x) ** 0.75,
)
table(
    "ERFC",
    "erfc(x) = exp(-x²) (1 + P((x - 3) / (x + 3))) / (1 + 2x)",
    erfc_scaled,
    -1,
    {"single": 0.56, "double": 0.81},
    lambda t: 1,
)
table(
    "LGAMMA",
    "lgamma(2 + x) = (1 - γ) x + x² P(x)",
    lambda x: (mp.loggamma(2 + x) - (1 - mp.euler) * x) / x**2,
    -0.75,
    0.25,
    lambda x: x,
    double(58),
)
table(
    "STIRLING",
    "lgamma(x) = (x - 1/2) log(x) - x + log(2π) / 2 + P(1 / x²) / x",
    stirling,
    0,
    1 / 8.25**2,
    mp.sqrt,
    double(60),
)
