"""generate.py SEED CASES [CASE...]: print a random HPF program, or only some of its cases.

The arithmetic is in integers and every subscript is within bounds, so the serial output is the one
right answer. Each case is a subroutine with its own seed, which fills the arrays that it names, runs
a few statements and prints checksums. The program's argument is the first case to run.
"""
import random
import re
import sys
from dataclasses import dataclass, field
from typing import Optional

CORE = 8  # every dimension of the module's arrays has the indices 1 to CORE
Bounds = tuple[int, int]
SCALARS = ["t", "u", "s", "best", "at", "l", "i", "j", "k", "m", "found"]


@dataclass
class Array:
    name: str
    bounds: list[Bounds]
    directives: list[str] = field(default_factory=list)
    is_dynamic: bool = False

    def shape(self) -> list[int]:
        return [hi - lo + 1 for lo, hi in self.bounds]

    def declarator(self) -> str:
        return f"{self.name}({', '.join(f'{lo}:{hi}' for lo, hi in self.bounds)})"


def affine(factor: int, index: str, offset: int) -> str:
    term = {1: index, -1: f"-{index}"}.get(factor, f"{factor}*{index}")
    return f"{term}{offset:+}" if offset else term


def indented(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


class Chooser(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def weighted(self, **weights: float) -> str:
        return self.choices(list(weights), list(weights.values()))[0]

    def formats(self, rank: int) -> str:
        chosen = self.choices(["BLOCK", "*", "CYCLIC", "CYCLIC(2)", "CYCLIC(3)"], [8, 5, 1, 1, 1], k=rank)
        if set(chosen) == {"*"}:
            chosen[-1] = "BLOCK"
        return ", ".join(chosen)


# ---- Mappings


def alignment(rng: Chooser, array: Array, target: Array) -> Optional[str]:
    """Dimensions may be permuted, shifted, scaled, reversed, collapsed, replicated or fixed."""
    places = list(range(max(len(array.bounds), len(target.bounds))))
    if rng.chance(0.35):
        rng.shuffle(places)
    sources = ["*"] * len(array.bounds)
    subscripts = []
    for (first, last), d in zip(target.bounds, places):
        if d >= len(array.bounds):
            subscripts.append(rng.choice(["*", str(rng.randint(first, last))]))
            continue
        for factor in (rng.choice([1, 1, 1, 1, 2, -1]), 1):
            lo, hi = sorted(factor * end for end in array.bounds[d])
            offsets = range(first - lo, last - hi + 1)
            if offsets:
                break
        else:
            return None
        sources[d] = "ijk"[d]
        subscripts.append(affine(factor, sources[d], 0 if 0 in offsets and rng.chance(0.6) else rng.choice(offsets)))
    return f"ALIGN {array.name}({', '.join(sources)}) WITH {target.name}({', '.join(subscripts)})"


def irregular_distribution(rng: Chooser, array: Array) -> str:
    formats = ["*"] * len(array.bounds)
    d = rng.randrange(len(formats))
    extent = array.shape()[d]
    cuts = sorted(rng.randint(0, extent) for _ in range(2))
    formats[d] = rng.choice([f"GEN_BLOCK((/{cuts[0]}, {cuts[1] - cuts[0]}, {extent - cuts[1]}/))",
                             f"INDIRECT((/{', '.join(str(rng.randint(1, 3)) for _ in range(extent))}/))",
                             f"BLOCK({extent - rng.randrange(3)})"])
    return f"DISTRIBUTE {array.name}({', '.join(formats)})"


def module_arrays(rng: Chooser) -> tuple[list[Array], list[Array]]:
    """The templates, and the arrays. Those whose names begin with w are not mapped."""
    templates = [Array("line", [(-3, 30)]), Array("plane", [(-2, 16), (-2, rng.choice([16, 30]))])]
    for template in templates:
        template.directives = [f"TEMPLATE {template.declarator()}",
                               f"DISTRIBUTE {template.name}({rng.formats(len(template.bounds))})"]
    usual = [(rng.randint(-1, 1), rng.randint(CORE + 1, 13)) for _ in range(3)]
    arrays: list[Array] = []
    for name in "a2 b2 c2 d2 a1 b1 c1 a3 b3 w1 w2".split():
        rank = int(name[1])
        array = Array(name, usual[:rank] if rng.chance(0.6) else
                      [(rng.randint(-2, 1), rng.randint(CORE, 24 if rank == 1 else 13)) for _ in range(rank)])
        how = "none" if name[0] == "w" else rng.weighted(align=5, regular=3, dynamic=2, irregular=1)
        aligned = how == "align" and alignment(rng, array, rng.choice(templates + arrays))
        if aligned:
            array.directives.append(aligned)
        elif how == "irregular":
            array.directives.append(irregular_distribution(rng, array))
        elif how != "none":
            array.directives.append(f"DISTRIBUTE {name}({rng.formats(rank)})")
        if how == "dynamic":
            array.is_dynamic = True
            array.directives.append(f"DYNAMIC {name}")
        if how == "regular" and rng.chance(0.3):
            array.directives.append(f"SHADOW {name}({', '.join(rng.choices(['0', '1', '0:2'], k=rank))})")
        arrays.append(array)
    return templates, arrays


# ---- Statements


class Writer:
    """The statements of one procedure. The variables p and q are 2 and 5, which no compiler knows."""

    def __init__(self, rng: Chooser, arrays: list[Array]):
        self.rng = rng
        self.arrays = arrays
        self.indices: dict[str, Bounds] = {}
        self.stored: dict[str, str] = {}  # for an array that the nest stores to, its usual element
        self.assigned: list[str] = []  # scalars that this iteration has set
        self.wildness = 0.0  # the chance of anything that may keep a nest serial
        self.labels = 0

    def is_wild(self) -> bool:
        return self.rng.chance(self.wildness)

    def number(self, value: int) -> str:
        return affine(1, "p", value - 2) if self.rng.chance(0.25) else str(value)

    def following(self, index: str, bounds: Bounds, factor: int = 1) -> Optional[str]:
        lo, hi = sorted(factor * end for end in self.indices[index])
        offsets = range(bounds[0] - lo, bounds[1] - hi + 1)
        if not offsets:
            return None
        offset = self.rng.choice(sorted(offsets, key=abs)[:self.rng.choice([1, 1, 3, 5, 99])])
        if self.rng.chance(0.07):
            return affine(factor, index, offset - 2) + "+p"
        return affine(factor, index, offset)

    def subscript(self, bounds: Bounds, index: Optional[str]) -> str:
        rng, (lo, hi) = self.rng, bounds
        found = None
        if index:
            how = rng.weighted(plain=22, other=1, scaled=1.5, fixed=2, wrapped=0.7, indirect=1, diagonal=0.5)
            other = rng.choice(list(self.indices))
            if how == "wrapped":
                return affine(1, f"modulo({affine(rng.choice([1, 3]), index, 1)}, {hi - lo + 1})", lo)
            if how == "indirect" and lo <= 1 and hi >= CORE and self.following(index, (-2, 24)):
                return f"{rng.choice(['pointers', 'plain_pointers'])}({self.following(index, (-2, 24))})"
            if how == "diagonal":
                low, high = (a + b for a, b in zip(self.indices[index], self.indices[other]))
                found = affine(1, f"{index}+{other}", lo - low) if high - low <= hi - lo else None
            if how == "scaled":
                found = self.following(index, bounds, rng.choice([2, -1]))
            if how != "fixed":
                found = found or self.following(other if how == "other" else index, bounds)
        return found or self.number(rng.randint(lo, hi))

    def indices_for(self, array: Array) -> list[Optional[str]]:
        names: list[Optional[str]] = [*sorted(self.indices)]
        repeated = self.rng.choice(names) if names and self.rng.chance(0.3) else None
        names += [repeated] * (len(array.bounds) - len(names))
        if self.rng.chance(0.2):
            self.rng.shuffle(names)
        return names

    def element(self, array: Array) -> str:
        return f"{array.name}({', '.join(map(self.subscript, array.bounds, self.indices_for(array)))})"

    def readable(self, rank: int = 0) -> list[Array]:
        enough = [a for a in self.arrays if len(a.bounds) >= rank]
        return enough if self.is_wild() else [a for a in enough if a.name not in self.stored]

    def operand(self) -> str:
        rng = self.rng
        how = rng.weighted(element=10, stored=2, scalar=3, function=0.5, reduction=0.4)
        arrays = self.readable()
        if how == "stored" and self.stored:
            return rng.choice(list(self.stored.values()))
        if how == "scalar" or not arrays:
            return rng.choice(["t", "u", "s"] if self.is_wild() else [*self.indices, *self.assigned * 3, "q"])
        if how == "function":
            return f"mixed({self.element(rng.choice(arrays))}, {rng.choice([*self.indices, 'p'])})"
        if how == "reduction":
            return f"{rng.choice(['sum', 'maxval'])}({self.section([rng.randint(1, 4)])})"
        return self.element(rng.choice(arrays))

    def value(self) -> str:
        terms = [self.operand() for _ in range(self.rng.randint(1, 3))]
        return f"mod({' + '.join(affine(n + 1, term, 0) for n, term in enumerate(terms))} + 1, 1009)"

    def condition(self) -> str:
        if self.indices and self.rng.chance(0.3):
            return f"{self.rng.choice(list(self.indices))} {self.rng.choice(['>', '<', '==', '/='])} q"
        return f"mod({self.operand()}, {self.rng.choice([2, 3, 11])}) {self.rng.choice(['==', '/='])} 0"

    # ---- Array syntax

    def triplet(self, bounds: Bounds, extent: int) -> str:
        rng, (lo, hi) = self.rng, bounds
        if extent == hi - lo + 1 and rng.chance(0.8):
            return ":"
        step = rng.choice([1] * 8 + [2, 3, -1, -2])
        step = step if (extent - 1) * abs(step) <= hi - lo else 1
        span = max(extent - 1, 0) * abs(step)
        first = rng.randint(lo, hi - span) + (span if step < 0 else 0)
        last = first + (extent - 1) * step
        if 0 < extent <= CORE and lo <= 1 and hi >= CORE and rng.chance(0.04):
            return f"permutation(:{extent})"
        return f"{self.number(first)}:{self.number(last)}" + (f":{self.number(step)}" if step != 1 else "")

    def section_of(self, array: Array, shape: list[int]) -> Optional[str]:
        if shape == array.shape() and self.rng.chance(0.8):
            return array.name
        dims = sorted(self.rng.sample(range(len(array.bounds)), len(shape)))
        if any(array.shape()[d] < extent for d, extent in zip(dims, shape)):
            return None
        names = self.indices_for(array)
        self.rng.shuffle(names)
        return f"{array.name}(" + ", ".join(
            self.triplet(bounds, shape[dims.index(d)]) if d in dims else self.subscript(bounds, names[d])
            for d, bounds in enumerate(array.bounds)) + ")"

    def section(self, shape: list[int]) -> str:
        arrays = self.readable(len(shape))
        for array in self.rng.sample(arrays, len(arrays)):
            found = self.section_of(array, shape)
            if found:
                return found
        return f"spread({self.section(shape[1:]) if shape[1:] else 'q'}, 1, {shape[0]})"

    def array_value(self, shape: list[int], depth: int = 2) -> str:
        rng = self.rng
        how = "section" if depth == 0 else rng.weighted(
            section=5, add=5, cshift=2, eoshift=1.5, merge=0.7, transpose=1, spread=1, reduce=1.5, scalar=1,
            locate=0.3, matmul=0.3, reshape=0.3, elemental=0.5)
        d = rng.randrange(len(shape))

        def inner(other: list[int] = shape) -> str:
            return self.array_value(other, depth - 1)

        if how == "add":
            return f"({inner()} {rng.choice(['+', '- 2 *'])} {inner()})"
        if how in ("cshift", "eoshift"):
            shift = self.number(rng.choice([1, -1, 1, -1, 2, -3, 0, 17]))
            if len(shape) == 2 and rng.chance(0.1):
                shift = f"mod({self.section([shape[1 - d]])}, 3)"
            boundary = f", boundary={self.operand()}" if how == "eoshift" and rng.chance(0.5) else ""
            return f"{how}({inner()}, {shift}, dim={d + 1}{boundary})" if all(shape) else inner()
        if how == "merge":
            return f"merge({inner()}, {self.operand()}, {self.mask(shape)})"
        if how == "transpose" and len(shape) == 2:
            return f"transpose({inner(shape[::-1])})"
        if how == "spread" and len(shape) > 1:
            return f"spread({inner(shape[:d] + shape[d + 1:])}, {d + 1}, {shape[d]})"
        if how in ("reduce", "locate") and len(shape) < 3:
            d = rng.randint(0, len(shape))
            wider = shape[:d] + [rng.randint(1, CORE)] + shape[d:]
            name = rng.choice(["maxloc", "minloc"] if how == "locate" else ["sum", "sum", "maxval", "minval", "count"])
            mask = f", mask={self.mask(wider)}" if name in ("sum", "maxloc") and rng.chance(0.3) else ""
            return f"{name}({self.mask(wider) if name == 'count' else inner(wider)}, dim={d + 1}{mask})"
        if how == "matmul" and len(shape) < 3:
            n = rng.randint(1, CORE)
            return f"mod(matmul({self.section([shape[0], n])}, {self.section([n, *shape[1:]])}), 1009)"
        if how == "reshape" and len(shape) > 1:
            return f"reshape({inner(shape[::-1])}, {shape})"
        if how == "scalar":
            return f"({inner()} + {self.operand()})"
        if how == "elemental":
            return f"mixed({inner()}, {inner()})"
        return self.section(shape)

    def mask(self, shape: list[int]) -> str:
        return f"mod({self.array_value(shape, self.rng.choice([0, 0, 1]))}, 3) {self.rng.choice(['==', '/='])} 0"

    def shape_within(self, array: Array) -> list[int]:
        if self.rng.chance(0.35):
            return array.shape()
        dims = sorted(self.rng.sample(range(len(array.bounds)), self.rng.randint(1, len(array.bounds))))
        return [0 if self.rng.chance(0.02) else self.rng.randint(1, array.shape()[d]) for d in dims]

    def target(self, shape: list[int], array: Array) -> str:
        found = None
        while not found:
            other = self.rng.choice(self.arrays) if self.rng.chance(0.3) else array
            found = self.section_of(other, shape) if len(other.bounds) >= len(shape) else None
        return found

    def array_statement(self) -> list[str]:
        rng = self.rng
        array = rng.choice(self.arrays)
        shape = self.shape_within(array)

        def assignment() -> str:
            return f"{self.target(shape, array)} = mod({self.array_value(shape)} + 1, 1009)"

        how = rng.weighted(assign=6, copy=2, where=1, construct=2, reduce=3)
        if how == "copy":
            return [f"{self.target(shape, array)} = {self.array_value(shape, 1)}"]
        if how == "where":
            return [f"where ({self.mask(shape)}) {assignment()}"]
        if how == "construct":
            lines = [f"where ({self.mask(shape)})", "  " + assignment()]
            for line in (f"  where ({self.mask(shape)}) {assignment()}", "  " + assignment()):
                lines += [line] * rng.chance(0.3)
            for arm in (f"elsewhere ({self.mask(shape)})", "elsewhere"):
                lines += [arm, "  " + assignment()] * rng.chance(0.5)
            return lines + ["end where"]
        if how == "reduce":
            value, mask = self.array_value(shape, 1), self.mask(shape)
            forms = [f"{name}({value}{rng.choice(['', ', mask=' + mask])})"
                     for name in ("sum", "maxval", "minval", "iparity", "maxloc", "minloc")]
            forms += [f"{name}({mask})" for name in ("count", "any", "all")]
            forms += [f"pack({value}, {mask})", f"findloc(mod({value}, 5), 2)", value]
            if len(shape) == 1:
                forms.append(f"dot_product(mod({value}, 99), {self.section(shape)})")
            return [f"print *, {rng.choice(forms)}"]
        return [assignment()]

    # ---- Nests

    def loop_range(self, index: str, bounds: Bounds, may_vary: bool = True) -> list[str]:
        rng = self.rng
        lo = min(bounds[0] + rng.choice([0, 0, 1, 1, 2]), bounds[1])
        hi = max(bounds[1] - rng.choice([0, 0, 1, 1, 2, 6]), lo)
        if len(self.indices) >= 2:  # a serial nest sends a message for each element
            lo = rng.randint(lo, hi)
            hi = min(hi, lo + 4)
        ends = [self.number(lo), self.number(lo - 1 if rng.chance(0.03) else hi)]
        if self.indices and may_vary and rng.chance(0.2):
            other = rng.choice(list(self.indices))
            side = rng.randrange(2)
            bound = rng.choice([other, f"{other}+1", f"{lo}+modulo({other}, 2)"])
            ends[side] = f"{['max', 'min'][side]}({bound}, {ends[side]})"
        step = rng.choice([1] * 7 + [-1, -1, 2, 3, -2])
        self.indices[index] = (lo, hi)
        return ends[::1 if step > 0 else -1] + [self.number(step)] * (step != 1)

    def owned_element(self, array: Array) -> Optional[str]:
        """One that differs from iteration to iteration, if the array has room for that."""
        if len(array.bounds) < len(self.indices):
            return None
        subscripts = [self.following(index, bounds, self.rng.choice([1] * 12 + [2, -1])) or
                      self.following(index, bounds) if index else self.subscript(bounds, None)
                      for bounds, index in zip(array.bounds, self.indices_for(array))]
        return f"{array.name}({', '.join(map(str, subscripts))})" if all(subscripts) else None

    def choose_stores(self, home: Array) -> None:
        self.stored = {}
        for array in [home] + self.rng.sample(self.arrays, self.rng.choice([0, 0, 1, 2])):
            element = self.owned_element(array)
            if element:
                self.stored[array.name] = element

    def store(self) -> str:
        if self.is_wild() or not self.stored:
            return f"{self.element(self.rng.choice(self.arrays))} = {self.value()}"
        return f"{self.rng.choice(list(self.stored.values()))} = {self.value()}"

    def block(self, depth: int) -> list[str]:
        assigned = list(self.assigned)
        lines = [line for _ in range(self.rng.randint(1, 2)) for line in self.loop_statement(depth)]
        self.assigned = assigned
        return indented(lines)

    def loop_statement(self, depth: int) -> list[str]:
        rng = self.rng
        nested = 1 if depth > 0 else 0
        how = rng.weighted(store=6 if self.stored else 0.3, scalar=3, total=1.5, search=0.7, histogram=0.5,
                           flag=0.3, index=0.7, scatter=self.wildness, cycle=0.4, exit=self.wildness,
                           section=self.wildness * 3, call=0.4, choice=2 * nested, jump=0.5 * nested,
                           select=0.3 * nested, loop=nested * ("m" not in self.indices))
        if how == "scalar":
            name, value = rng.choice("tu"), self.value()
            self.assigned.append(name)
            return [f"{name} = {value}"]
        if how == "total":
            return [rng.choice(["s = s + {}", "s = s + {}", "s = {} + s - 1", "s = max(s, {})", "s = ieor({}, s)"])
                    .format(self.value())]
        if how == "search":
            value = f"mod({self.operand()}, 7)"
            return [f"if ({value} {rng.choice(['>', '>=', '<', '<='])} best) then", f"  best = {value}",
                    f"  at = {' + 30*'.join(self.indices)}", "end if"]
        if how == "histogram":
            cell = f"counts(modulo({self.operand()}, 5))"
            return [f"{cell} = {cell} + {self.operand()}"]
        if how == "flag":
            return [rng.choice(["found = found .or. {}", "if ({}) found = .true."]).format(self.condition())]
        if how == "index" and self.readable() and "l" not in self.indices:
            index = rng.choice(list(self.indices))
            lines = [f"l = {index} + 1"]
            self.indices["l"] = (self.indices[index][0] + 1, self.indices[index][1] + 1)
            array = rng.choice(self.readable() or self.arrays)
            lines.append(f"u = {array.name}({', '.join(self.subscript(b, 'l') for b in array.bounds)})")
            del self.indices["l"]
            self.assigned.append("u")
            return lines
        if how == "scatter":
            element = self.element(rng.choice(self.arrays))
            return [f"{element} = {element} + {self.value()}"]
        if how in ("cycle", "exit"):
            return [f"if ({self.condition()}) {how}"]
        if how == "section":
            array = rng.choice(self.arrays)
            shape = [rng.randint(1, min(array.shape()))]
            return [f"{self.target(shape, array)} = mod({self.array_value(shape, 1)} + 1, 1009)"]
        if how == "call" and self.stored:
            return [f"call add({rng.choice(list(self.stored.values()))}, {self.value()})"]
        if how == "choice":
            lines = [f"if ({self.condition()}) then", *self.block(depth - 1)]
            if rng.chance(0.2):
                lines += [f"else if ({self.condition()}) then", *self.block(depth - 1)]
            return lines + (["else", *self.block(depth - 1)] if rng.chance(0.5) else []) + ["end if"]
        if how == "jump":
            self.labels += 10
            label = self.labels
            return [f"if ({self.condition()}) go to {label}", *self.block(depth - 1), f"{label} continue"]
        if how == "select":
            return [f"select case (mod({self.operand()}, 3))", "case (0)", *self.block(depth - 1),
                    rng.choice(["case default", "case (1:)"]), *self.block(depth - 1), "end select"]
        if how == "loop":
            ends = self.loop_range("m", (1, rng.choice([3, CORE])))
            lines = [f"do m = {', '.join(ends)}", *self.block(depth - 1), "end do"]
            del self.indices["m"]
            return lines
        return [self.store()]

    def open_loops(self, home: Array, may_vary: bool) -> list[tuple[str, list[str]]]:
        dims = list(range(len(home.bounds)))[::-1]
        if self.rng.chance(0.25):
            dims = self.rng.sample(dims, self.rng.randint(1, len(dims)))
        return [("ijk"[d], self.loop_range("ijk"[d], home.bounds[d], may_vary)) for d in dims]

    def recurrence(self, home: Array) -> list[str]:
        """Reads of the home at small distances, which a pipeline may be able to keep."""
        def near(reach: int) -> str:
            return f"{home.name}(" + ", ".join(
                affine(1, index, self.rng.randint(max(-reach, lo - self.indices[index][0]),
                                                  min(reach, hi - self.indices[index][1])) * self.rng.chance(0.6))
                if index in self.indices else str(lo) for index, (lo, hi) in zip("ijk", home.bounds)) + ")"

        self.stored = {home.name: near(0)}
        return [f"{near(0)} = mod({near(1)} + 3*{near(2)} + {self.operand()}, 1009)"]

    def nest(self) -> list[str]:
        rng = self.rng
        home = rng.choice(self.arrays)
        how = rng.weighted(tame=5, wild=3, independent=1.5, recurrence=2, reading=1)
        self.wildness = rng.choice([0.1, 0.3]) if how == "wild" else 0
        loops = self.open_loops(home, True)
        if how not in ("reading", "recurrence"):
            self.choose_stores(home)
        if how == "independent" and self.stored:
            lines = [f"t = {self.value()}"]
            self.assigned = ["t"]
            lines += [self.store(), f"s = s + {self.value()}"][:rng.randint(1, 2)]
        else:
            lines = self.recurrence(home) if how == "recurrence" else []
            for _ in range(rng.randint(0, 1) if lines else rng.randint(1, 3)):
                lines += self.loop_statement(rng.choice([1, 1, 2]))
        self.assigned = []
        for index, ends in reversed(loops):
            lines = [f"do {index} = {', '.join(ends)}", *indented(lines), "end do"]
            del self.indices[index]
            if how == "independent" and self.stored:
                lines.insert(0, "!HPF$ INDEPENDENT, NEW(t)" + ", REDUCTION(s)" * any("s = s" in x for x in lines))
            elif self.indices and rng.chance(0.25):
                stored, self.stored = self.stored, {name: "q" for name in self.stored}
                statement = rng.choice([f"u = {self.value()}", "s = 0", self.element(rng.choice(self.arrays)) + " = s"])
                lines.insert(rng.choice([0, len(lines)]), statement)
                self.stored = stored
        # NEW leaves its variables undefined.
        return lines + ["t = 1"] * (how == "independent")

    def forall(self) -> list[str]:
        rng = self.rng
        home = rng.choice(self.arrays)
        is_concurrent = rng.chance(0.25)
        self.wildness = 0 if is_concurrent else 0.6
        header = [f"{index} = {':'.join(ends)}" for index, ends in self.open_loops(home, False)]
        self.choose_stores(home)
        if rng.chance(0.4):
            header.append(self.condition())
        lines = [f"{element} = {self.value()}" for element in self.stored.values()]
        if is_concurrent:
            return [f"do concurrent ({', '.join(header)})", *indented(lines), "end do"]
        return [f"forall ({', '.join(header)})", *indented(lines), "end forall"]

    def statement(self) -> list[str]:
        self.indices, self.stored, self.wildness = {}, {}, 0
        dynamic = [a for a in self.arrays if a.is_dynamic]
        how = self.rng.weighted(nest=10, array=7, forall=2, element=1, remap=0.7 * bool(dynamic))
        if how == "remap":
            array = self.rng.choice(dynamic)
            return [f"!HPF$ REDISTRIBUTE {array.name}({self.rng.formats(len(array.bounds))})"]
        if how == "element":
            return [f"if ({self.condition()}) {self.store()}"]
        return {"nest": self.nest, "array": self.array_statement, "forall": self.forall}[how]()

    def body(self, extra: list[str]) -> list[str]:
        """Local scalars, statements, and those of the scalars that are to be live."""
        parts = [self.statement() for _ in range(self.rng.choice([0, 1] if extra else [1, 1, 2]))]
        parts.insert(self.rng.randint(0, len(parts)), extra)
        lines = [line for part in parts for line in part]
        if self.rng.chance(0.2):
            lines = ["do turn = 1, 2", *indented(lines), "end do"]
        live = [name for name in SCALARS if self.rng.chance(0.8 if name in ("s", "best", "at", "found") else 0.3)]
        return [f"integer :: {', '.join(SCALARS[:-1])}, turn, counts(0:4)", "logical :: found",
                "; ".join(f"{name} = 3" for name in SCALARS[:-1]), "counts = 1; found = .false.",
                *lines, f"print *, {', '.join([*live, 'counts'])}"]


# ---- Procedures


def procedure_and_call(rng: Chooser, name: str, caller: Writer) -> tuple[list[str], list[str]]:
    """A subroutine with random statements on its dummies and a local array."""
    dummies, actuals, declarations = [], [], []
    arrays = rng.sample(caller.arrays, 2)
    d = rng.randrange(len(arrays[0].bounds))
    interleaved = rng.chance(0.3)
    for dummy_name, array in zip("xy", arrays):
        actual = None
        if interleaved:  # alternate indices of one array
            shape = arrays[0].shape()
            shape[d] //= 2
            first = arrays[0].bounds[d][0] + (dummy_name == "y")
            subscripts = [f"{first}:{first + 2 * shape[d] - 1 - (dummy_name == 'y')}:2" if e == d else ":" for e in range(len(shape))]
            actual = f"{arrays[0].name}({', '.join(subscripts)})"
        while not actual or "permutation" in actual:
            shape = [max(extent, 2) for extent in caller.shape_within(array)]
            actual = caller.section_of(array, shape)
        lower = [rng.choice([1, 1, 0, -2]) for _ in shape]
        dummy = Array(dummy_name, [(lo, lo + extent - 1) for lo, extent in zip(lower, shape)])
        assumed = f"{dummy_name}({', '.join(f'{lo}:' for lo in lower)})"
        declarations += [f"integer, intent(inout) :: {rng.choice([assumed, dummy.declarator()])}"]
        declarations += rng.choice([[f"!HPF$ INHERIT {dummy_name}"]] * 2 + [[]] +
                                   [[f"!HPF$ DISTRIBUTE {dummy_name}({rng.formats(len(shape))})"]] * 2)
        dummies.append(dummy)
        actuals.append(actual)
    local = Array("z", dummies[0].bounds)
    is_mapped = any(re.search(r"(INHERIT|DISTRIBUTE) x", line) for line in declarations)
    mapping = is_mapped and alignment(rng, local, dummies[0]) or f"DISTRIBUTE z({rng.formats(len(local.bounds))})"
    body = Writer(rng, [*dummies, local]).body([])
    lines = [*declarations, f"integer :: {local.declarator()}", f"!HPF$ {mapping}", *body[:2], "z = x + 1",
             *body[2:], "x = mod(x + z, 1009)"]
    return [f"subroutine {name}(x, y)", *indented(lines), "end subroutine"], [f"call {name}({', '.join(actuals)})"]


def case(seed: int, number: int, arrays: list[Array]) -> list[str]:
    rng = Chooser(f"{seed} {number}")
    # With few arrays, the same one is often on both sides.
    writer = Writer(rng, rng.sample(arrays, rng.randint(2, 5)))
    procedure, call = procedure_and_call(rng, f"callee{number}", writer) if rng.chance(0.15) else ([], [])
    body = writer.body(call)
    named = [a.name for a in arrays if re.search(rf"\b{a.name}\b", "\n".join(body))]
    lines = [*body[:2], f"print '(a)', 'case {number}'", *(f"call fill_{name}({number})" for name in named),
             *body[2:], *(f"call show_{name}" for name in named)]
    return [*procedure, f"subroutine case{number}", *indented(lines), "end subroutine"]


def fill_and_show(array: Array) -> list[str]:
    indices = "ijk"[:len(array.bounds)]
    element = f"{array.name}({', '.join(indices)})"
    place = " + ".join(f"{factor}*({index} + 3)" for factor, index in zip((1, 29, 523), indices))

    def nest(statement: str) -> list[str]:
        lines = [statement]
        for index, (lo, hi) in zip(indices, array.bounds):
            lines = [f"do {index} = {lo}, {hi}", *indented(lines), "end do"]
        return indented(lines)

    return [f"subroutine fill_{array.name}(salt)", f"  integer :: salt, {', '.join(indices)}",
            *nest(f"{element} = mod(({place} + salt)**2 + {ord(array.name[0])}*i + 500, 1009)"), "end subroutine",
            f"subroutine show_{array.name}", f"  integer :: {', '.join(indices)}", "  integer(8) :: total",
            "  total = 0", *nest(f"total = total + int({element}, 8)*({place})"),
            f"  print *, '{array.name}', total", "end subroutine"]


def program(seed: int, numbers: list[int]) -> str:
    templates, arrays = module_arrays(Chooser(seed))
    cases = [line for number in numbers for line in case(seed, number, arrays)]
    named = [a for a in arrays if f"  call show_{a.name}" in cases]
    lines = ["module cases", "  implicit none",
             f"  integer :: p = 2, q = 5, permutation({CORE}) = [3, 8, 1, 6, 2, 7, 5, 4]",
             "  integer :: pointers(-2:24), plain_pointers(-2:24)", "  !HPF$ DISTRIBUTE pointers(BLOCK)",
             *(f"  integer :: {a.declarator()}" for a in arrays),
             *(f"  !HPF$ {line}" for a in templates + arrays for line in a.directives), "contains",
             "  elemental integer function mixed(x, y)", "    integer, intent(in) :: x, y",
             "    mixed = mod(3*x + y, 101)", "  end function",
             "  pure subroutine add(x, y)", "    integer, intent(inout) :: x", "    integer, intent(in) :: y",
             "    x = mod(2*x + y, 1009)", "  end subroutine",
             *indented([line for a in named for line in fill_and_show(a)] + cases), "end module",
             "program random", "  use cases", "  implicit none", "  integer :: first, i", "  character(9) :: word",
             "  call get_command_argument(1, word)", "  read (word, '(i9)') first",
             f"  plain_pointers = [(modulo(i*i + i/3, {CORE}) + 1, i=1, 27)]",
             f"  pointers = {CORE + 1} - plain_pointers",
             *(f"  if (first <= {number}) call case{number}" for number in numbers), "end program"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(program(int(sys.argv[1]), [*map(int, sys.argv[3:])] or [*range(1, int(sys.argv[2]) + 1)]), end="")
