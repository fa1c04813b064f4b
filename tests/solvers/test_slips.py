"""A system in any layout, with the slips of real files, is read as itself or refused with a cause.

Where a refusal gives advice, the test follows it, as the file's author would.
"""

import random
import re

import pytest

from mqsig import QuadraticMap, sage
from mqsig.solvers import export_system, read_system
from tests.solvers.test_round_trips import plain

HEADED = ["msolve", "one_a_line", "libfes"]
LAYOUTS = [*HEADED, "anf", "mq_challenge", "sage", "sage_definitions", "magma", "singular"]
LAYOUTS += ["bracketed", "lines"]
NAMES = ["x y z", "x0 x1 x2", "u v", "a1 a2 b1", "x"]
SIZES = [2, 3, 7, 11, 31, 32003, 8, 9]


def random_system(draw, q, names):
    """Return sparse polynomials, since a short text is the most easily taken for something else."""
    ring = sage.PolynomialRing(K := sage.GF(q, "g"), len(names), names)
    factors = [ring.one(), *ring.gens()]

    def term():
        c = draw.choice([K(1), K(-1), K.from_integer(draw.randrange(1, q))])
        return c * draw.choice(factors) * draw.choice(factors)

    while True:
        system = [sum(term() for _ in range(draw.randint(1, 4))) for _ in range(draw.randint(1, 4))]
        whole = len(sage.prod(system).variables()) == len(names)
        # A first line that is the only variable makes a valid file of libfes.
        if whole and all(f.degree() > 0 for f in system) and [str(system[0])] != names:
            return system


class Author:
    """Writes one system, and knows the options that say what was meant."""

    def __init__(self, draw, layout):
        self.draw, self.layout = draw, layout
        self.q = 2 if layout in ("libfes", "anf") else draw.choice(SIZES)
        if layout in ("msolve", "mq_challenge"):
            self.q = draw.choice(SIZES[:6])
        self.names = ("x1 x2" if layout in ("anf", "mq_challenge") else draw.choice(NAMES)).split()
        self.system = random_system(draw, self.q, self.names)
        self.listed = draw.choice([",", ", "]).join(self.names)
        # A sign at the start of a line may continue a polynomial, so a lost comma would hide.
        signed = layout in ("one_a_line", "lines")
        self.texts = [str(f) if signed else re.sub("^-", "0-", str(f)) for f in self.system]
        self.meant = {"field": self.q, "variables": self.listed, "generator": "g"}
        self.meant |= {"integers": "multiples", "modulus": "conway", "lines": "separate"}
        self.meant["format"] = "sage"

    def msolve(self):
        return [self.listed, str(self.q), *self.with_commas()]

    def one_a_line(self):
        power = {8: "2^3", 9: "3**2", 31: "2^5 - 1"}.get(self.q, str(self.q))
        return [self.listed, self.draw.choice([str(self.q), power]), *self.texts]

    def libfes(self):
        return [self.listed, *self.texts]

    def anf(self):
        products = (re.sub(r"(x\d)\^2", r"\1*\1", f) for f in self.texts)
        return ["c two unknowns", *(re.sub(r"x(\d)", r"x(\1)", f) for f in products)]

    def mq_challenge(self):
        text = export_system(QuadraticMap.from_polynomials(self.system), "mq-challenge")
        return text.splitlines()

    def sage(self):
        constants, texts = self.with_constants("=", first=0)
        field = f"GF({self.q}, 'g')" if self.q in (8, 9) else f"Zmod({self.q})"
        ring = f"R.<{self.listed}> = PolynomialRing({field})"
        return [*constants, ring, "I = ideal(", *self.with_commas(texts), ")"]

    def sage_definitions(self):
        constants, texts = self.with_constants("=", first=0)
        ring = f"R.<{self.listed}> = PolynomialRing(GF({self.q}, 'g'))"
        return [*constants, ring, *(f"f{i} = {f}" for i, f in enumerate(texts))]

    def magma(self):
        constants, texts = self.with_constants(":=", first=1)
        ring = f"F<g> := GF({self.q}); P<{self.listed}> := PolynomialRing(F, {len(self.names)});"
        return [*(c + ";" for c in constants), ring, "[", *self.with_commas(texts), "];"]

    def singular(self):
        ground = f"({self.q}, g)" if self.q in (8, 9) else self.q
        return [f"ring r = {ground}, ({self.listed}), dp;", "ideal I =", *self.with_commas(), ";"]

    def bracketed(self):
        return ["[", *self.with_commas(), "]"]

    def lines(self):
        return self.texts

    def with_commas(self, texts=None):
        return ",\n".join(texts or self.texts).split("\n")

    def with_constants(self, assign, first):
        """Return definitions for above the ring, and polynomials that use them."""
        c = [self.draw.randrange(100) for _ in self.texts]
        texts = [f"{f} + {c[i]} - out[{i + first}]" for i, f in enumerate(self.texts)]
        return self.draw.choice([([], self.texts), ([f"out {assign} {c}"], texts)])

    def slip(self, lines):
        """Return the lines with one slip."""
        draw, i = self.draw, self.draw.randrange(len(lines))
        above, line, below = lines[:i], lines[i], lines[i + 1 :]
        mark = draw.choice(",;")
        slips = [
            [*above, "", line, "  ", *below],
            [*above, f"{line} # a remark", *below],
            [*(x.rstrip(",;") + mark for x in lines)],
        ]
        if not any(x.startswith("-") for x in lines):
            slips += [
                [*above, line.rstrip(",;") + mark, *below],
                [*above, line.removesuffix(","), *below],
                [x.removesuffix(",") for x in lines],
            ]
        if self.layout in ("msolve", "one_a_line"):
            names, size, *body = lines
            slips += [
                [size, names, *body],
                [f"{names}, {size}", *body],
                [f"[{names}]", size, *body],
                [names.replace(",", " "), size, *body],
                [names.replace(",", ",\n"), size, *body],
                [names.replace(",", "\n"), size, *body],
                [names, size, str(len(body) + 1), *body],
                ["n = 3", "m = 2", *lines],
            ]
        if self.layout == "sage_definitions":
            slips += [[*lines, f"unknowns = [{self.listed}]"]]
        return draw.choice(slips)

    def read(self, text, options):
        """Return the polynomials, after following any advice, or None if the text needs mending."""
        try:
            return read_system(text, **options)
        except ValueError as error:
            cause = str(error)
        place = re.match(r"line (\d+), column \d+: ", cause)
        assert place, text
        advised, body = re.findall(r"`(\w+)=", cause), "\n".join([*self.texts, ""])
        if "remove it" in cause:
            lines = text.split("\n")
            del lines[int(place[1]) - 1]
            text = "\n".join(lines)
        elif "remove the whole header" in cause and self.layout in HEADED and text != body:
            text, options = body, options | {"field": self.q}
        elif advised:
            fresh = [name for name in advised if name not in options]
            assert fresh, f"the advice was followed, and is given again: {cause}\n{text}"
            options = options | {fresh[0]: self.meant[fresh[0]]}
        else:
            return None
        return self.read(text, options)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("count", [40, pytest.param(400, marks=pytest.mark.slow)])
def test_a_slip_never_gives_another_system(layout, count):
    draw = random.Random(f"{layout} {count}")
    for _ in range(count):
        author = Author(draw, layout)
        lines, expected = getattr(author, layout)(), plain(author.system)
        for written in lines, author.slip(lines), author.slip(lines):
            text = "\n".join(written) + "\n"
            for options in {}, {"field": author.q}:
                found = author.read(text, options)
                if found is not None or written is lines:
                    assert plain(found or []) == expected, (text, options)
                    assert found[0].base_ring().order() == author.q, (text, options)
