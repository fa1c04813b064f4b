"""The recent attacks' formulas written out plainly, with none of the estimator's code.

Costs are log2 gates. The loops prune only by `below`, beyond which a cost does not interest us.
"""

from functools import cache
from itertools import combinations, combinations_with_replacement, pairwise, permutations, product
from math import comb, inf, log2, prod

OMEGA = 2.81


def C(n, k):
    return comb(n, k) if 0 <= k <= n else 0


def gates(q):
    return log2(2 * log2(q) ** 2 + log2(q))


def add(*costs):
    top = max(costs)
    return top if abs(top) == inf else top + log2(sum(2 ** (x - top) for x in costs))


def powers(p, least, most):
    return [p**i for i in range(most.bit_length()) if least <= p**i <= most]


def support_minors(q, k, rows, columns, r, quadratics=0):
    def left(c, b):
        terms = (C(c, r + i) * C(rows + i - 1, i) * C(k + b - i - 1, b - i) for i in range(b + 1))
        return sum((-1) ** i * x for i, x in enumerate(terms))

    return min(
        log2(3 * k * (r + 1)) + 2 * log2(C(c, r) * C(k + b - 1, b)) + gates(q)
        for b, c in product(range(1, 9), range(r + 1, columns + 1))
        if sum((-1) ** j * C(quadratics, j) * left(c, b - 2 * j) for j in range(b // 2 + 1)) <= 1
    )


@cache
def relation(m, tower, e):
    """The coefficient of T^e in (1 - T)^m / (1 - T^tower)^m."""
    steps = range(e // tower + 1 if tower else 1)
    return sum(
        (-1) ** (e - j * tower) * C(m, e - j * tower) * (C(m + j - 1, j) or 1) for j in steps
    )


@cache
def one_column(n, m, tower, d):
    return sum(relation(m, tower, e) * C(n, d - 2 * e) for e in range(d // 2 + 1))


def with_pairs(sizes, degrees, within, across):
    """The coefficient of the product of the columns' series and of a relation for each pair."""

    @cache
    def rest(pairs, degrees):
        if not pairs:
            return prod(one_column(n, *within, d) for n, d in zip(sizes, degrees, strict=True))
        (i, j), total = pairs[0], 0
        for e in range(min(degrees[i], degrees[j]) + 1):
            lower = tuple(d - e * (x in (i, j)) for x, d in enumerate(degrees))
            total += relation(*across, e) * rest(pairs[1:], lower)
        return total

    pairs = tuple(combinations(range(len(sizes)), 2))
    return sum(sign * rest(pairs, x) for sign, x in degrees if min(x) >= 0)


def block_wiedemann(N, rows, q):
    weight = sum(number * w for number, w in rows) / sum(number for number, _ in rows)
    return log2(3 * weight) + 2 * log2(N) + gates(q)


def schur_macaulay(q, v, o, m, below=inf, towers=(0, 2, 4)):
    """Every shape of one or two columns, and the shapes (o, ..., o, b) of three or four."""
    shapes = [x for k in (1, 2) for x in combinations_with_replacement(range(o, 0, -1), k)]
    shapes += [(o,) * k + (b,) for k in (2, 3) for b in range(1, o + 1)]
    for shape in sorted(shapes, key=lambda x: prod(C(v + a, a) for a in x)):
        k, a, sizes = len(shape), shape[0], [v + x for x in shape]
        N = prod(map(C, sizes, shape))
        if 2 * log2(N) > below:
            break
        if (a - 1) * m < 2 * v or (q % 2 and k == 1):
            continue
        signed = [
            (
                (-1) ** sum(x > y for x, y in combinations(s, 2)),
                tuple(shape[i] - i + s[i] for i in range(k)),
            )
            for s in permutations(range(k))
        ]
        for tower in towers if k == 2 and q % 2 == 0 else set(towers) & {0}:
            if with_pairs(sizes, signed, (m * (1 - q % 2), tower), (m, tower)) > 1:
                continue
            rows = [
                (m * C(v + a, a - s) / C(v + a, a), C(v + s, s))
                for s in powers(2, 2, min(tower or a, a))
            ]
            for x, y in pairwise(shape):
                share = [(s, C(v + x, x + s) * C(v + y, y - s)) for s in powers(2, 1, y)]
                rows += [(n / (C(v + x, x) * C(v + y, y)), C(x + s, s)) for s, n in share]
            below = min(below, block_wiedemann(N, [(1, (v + 1) ** 2)] if q % 2 else rows, q))
    return below


def oil_recovery(q, n, m, o, below=inf):
    v = n - o
    below = schur_macaulay(q, v, min(o, v), m, below)
    return schur_macaulay(q, 2 * v - o, 2 * o - v, 3 * m - 2, below) if o <= v < 2 * o else below


def divided_powers(q, v, o, ell, m, below=inf, towers=((0, 0), (2, 2), (2, 4), (4, 2), (4, 4))):
    for shape in combinations_with_replacement(range(o, -1, -1), ell):
        A, N = sum(shape), prod(C(v + a, a) for a in shape)
        if not A or 2 * log2(N) > below or m * (A * A - sum(C(a + 1, 2) for a in shape)) < v * A:
            continue
        for within, across in towers:
            if with_pairs([v + a for a in shape], [(1, shape)], (m, within), (2 * m, across)) > 1:
                continue
            lower = {(a, s): C(v + a, a - s) / C(v + a, a) for a in shape for s in range(a + 1)}
            rows = [
                (lower[a, s], C(v + s, s)) for a in shape for s in powers(2, 2, min(within or a, a))
            ]
            for a, b in combinations(shape, 2):
                steps = powers(2, 1, min(across // 2 or b, b))
                rows += [(2 * lower[a, s] * lower[b, s], C(v + s, s) ** 2) for s in steps]
            below = min(below, block_wiedemann(N, rows, q**ell))
    return below


@cache
def macaulay(n, m):
    """XL's degree over a large field, and the columns that a reduction leaves up to it."""
    h, total, rest = [0, 1], 0, 0
    for d in range(m + 2):
        total, rest = total + h[-1], rest + max(h[-1], 0)
        if total <= 0:
            return d, rest
        h.append((n * h[-1] - (2 * m - n - d + 1) * h[-2]) // (d + 1))


@cache
def MQ(q, m, n):
    """The least of enumeration, FXL and polynomial XL."""
    if n == 0:
        return -inf
    costs = [n * log2(q) - 1 + log2(log2(max(n, 2)) / log2(q) * (4 if q == 2 else 1))]
    for k in range(int(m == n), n):
        D, A = macaulay(n - k, m)
        N, guesses = log2(C(n - k + D, D)), k * log2(q)
        gray = log2(m * (n - k + 1) * log2(q)) - gates(q) if k else -inf
        costs.append(guesses + add(log2(3 * C(n - k + 2, 2)) + 2 * N, gray))
        if k:
            after = guesses + add(2 * log2(A) + log2(C(k + D, D)), OMEGA * log2(A), gray)
            costs.append(max(after, log2(k * k * A * C(n + D, D)) + N))
    return min(costs) + gates(q)


@cache
def blocks(B, room):
    splits = ([(B + i) // p for i in range(p)] for p in range(B, 0, -1))
    return next((x for x in splits if (B * B - sum(b * b for b in x)) // 2 <= room), [])


def chain(q, M, room, spare, below, trials=0.0, least=0, charged=True):
    for k in range(least, M):
        if trials + k * log2(q) > below:
            break
        for b0 in range(1, M - k + 1):
            B = M - k - b0
            most = min(b0, room // b0 - B - 1)
            if b0 * B > spare or most < 0:
                continue
            sizes = blocks(B, spare - b0 * B)
            each = add(-inf, *(MQ(q, b, b) for b in sizes))
            if trials + k * log2(q) + each > below:
                continue
            known = [k + sum(sizes[:i]) for i in range(len(sizes) + 1)]
            fixing = log2(sum(f * f + 2 * f * (M - f) for f in known) or 1) + gates(q)
            for l in range(most + 1):
                last = MQ(q, b0 - l + k, b0 - l) if l < b0 else log2(k or 1) + gates(q)
                guessing = trials + k * log2(q) + add(each, last, fixing if charged else -inf)
                if guessing < below:
                    below = min(below, add(guessing, log2(b0) + MQ(q, B + l, B + l)))
    return below


def partitions(q, n, m, below=inf):
    return chain(q, m, n + 1, n - m + 1, below)


def restarts(q, d):
    return d * log2(q) - log2(d * (q - 1)) if d else 0


def several_targets(q, n, m, below=inf):
    for d in range(1, m - 1):
        below = chain(q, m - d, n + 1, n - m + d + 1, below, restarts(q, d), least=1)
    return below


def just_guess(q, n, m):
    def cost(k, p, L):
        steps = sum((k + i) ** 2 for i in range(p)) + L * L * (k + p) ** 2 + 2 * L**3 / 3 + m * m
        return k * log2(q) + log2(steps) + gates(q)

    return min(
        cost(k, p, L)
        for k, p in product(range(m + 1), repeat=2)
        if 0 <= (L := m - k - p) <= k
        and 2 * (n - m) >= p * (2 * m - 2 * k - p - 1)
        and n - 1 >= (L - 1) * (m - k + 2)
    )


def elimination(x, y):
    return log2(x * y) + (OMEGA - 2) * log2(min(x, y)) if x and y else -inf


def geometric_forgery(n, m, K, round, below=inf):
    if round == 3 and n - m < 2:
        return below
    most = max(min(n - 2, 2 * (n - m) - 4), 0) if round == 2 else K * (n - m >= 3)
    for a in range(most, -1, -1):
        u, r = 2 * K + a, 2 * a + C(a, 2) if round == 2 else K * a - C(a, 2)
        w = u + r if round == 2 else min(m, u + r + K + a)
        for d, h in product(range(m - w if round == 2 else 1), range(w, m)):
            M, runs, free = m - d, restarts(16, d) + 4 * (h - u), 4 * max(u - h + w, 0)
            unknowns, agree = K * n - u * (M - h), 4 * min(u - h + w, 0)
            ending = add(
                elimination(max(h - w, 1), u) + gates(16),
                agree + elimination(4 * (w - r), free),
                agree + MQ(2, 4 * r, min(max(free - 4 * (w - r), 0), 4 * r)),
            )
            if h < M <= unknowns and runs + ending < below:
                rest = chain(16, M - h, unknowns - u + 1, unknowns - M + 1, below, runs, 0, False)
                below = min(below, add(rest, runs + ending))
    return below


def rescaled_collision(q, m):
    return 10.7 + (m * log2(q) + log2(m * log2(q)) - log2((q - 1) / (1 + q % 2))) / 2


def big_k(q, rows, cols, k, r):
    def cost(g, l):
        E, left = rows * (cols - g - r), k - g * rows - l
        return (g * r + l + max(0, E - left + 1)) * log2(q) + OMEGA * log2(E) + gates(q)

    return min(cost(g, l) for g in range(cols - r) for l in range(r) if g * rows + l < k)
