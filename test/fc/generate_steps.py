"""generate_steps.py SEED CASES [CASE...]: print a random program of time loops, as generate.py does of statements.

Its arrays lie together, so the nests of a step can wait in the queue and share tiles. Between them
stand statements that change what a waiting nest has read, or that need its results.
"""
import sys

from generate import Chooser, affine, indented

ARRAYS = ["a", "b", "c"]


class Stepper:
    """Every array has the indices 0 to n + 1, but for `inner`, which has 1 to n."""

    def __init__(self, rng: Chooser, extents: list[int]):
        self.rng = rng
        self.extents = extents
        self.indices = "ijk"[:len(extents)]

    def section(self, name: str, shifted: bool = False) -> str:
        shifts = [self.rng.randint(-1, 1) * shifted for _ in self.extents]
        return f"{name}({', '.join(f'{1 + by}:{n + by}' for n, by in zip(self.extents, shifts))})"

    def element(self, name: str, shifted: bool = False) -> str:
        return f"{name}({', '.join(affine(1, index, self.rng.randint(-1, 1) * shifted) for index in self.indices)})"

    def around(self, lines: list[str]) -> list[str]:
        for index, n in zip(self.indices, self.extents):
            lines = [f"do {index} = {self.rng.choice([1, 1, 1, 2])}, {n}", *indented(lines), "end do"]
        return lines

    def face(self, name: str, d: int, index: int) -> str:
        return f"{name}({', '.join(str(index) if e == d else ':' for e in range(len(self.extents)))})"

    def statement(self) -> list[str]:
        rng = self.rng
        to, one, other = rng.sample(ARRAYS, 3)
        d = rng.randrange(len(self.extents))
        last = self.extents[d] + 1
        weight = rng.choice(["step", "scale", f"table({self.indices[d]})", "state%weight", "doubled(step)", "scaled(step)"])
        nest = [f"{self.element(to)} = mod({self.element(to)} + {self.element(one, True)} + 3*{self.element(other, True)} + {weight}, 1009)"]
        anywhere = f"{to}({', '.join(str(rng.randint(0, n + 1)) for n in self.extents)})"
        edge, beside = rng.choice([(0, 1), (last, last - 1), (0, last - 1), (last, 1)])
        choices = [
            (8, self.around(nest)),
            (4, [f"{self.section(to)} = mod({self.section(one, True)} + 2*{self.section(other, True)} + scale, 1009)"]),
            (1, [f"{self.section(to)} = mod({self.section(to, True)} + {self.section(to, True)} + step, 1009)"]),
            (1, [f"{to} = mod(cshift({one}, {rng.choice([-1, 1])}, {d + 1}) + {other}, 1009)"]),
            (1, [f"where (mod({one}, 3) == 0) {to} = mod({other} + step, 1009)"]),
            (3, [rng.choice([f"{to} = {one}", f"{self.section(to)} = {self.section(one, True)}"])]),
            (2, [f"inner = {self.section(one, True)}", f"{self.section(to, True)} = inner"]),
            (3, [f"{self.face(to, d, edge)} = {self.face(rng.choice([to, one]), d, beside)}"]),
            (1, [f"{self.face(to, d, edge)} = mod({self.face(to, d, beside)} + step, 1009)"]),
            (2, [f"call smooth({to}, {one}, step + scale)"]),
            (4, [rng.choice(["scale = mod(5*scale + step, 101)", "table = mod(3*table + step, 101)", "state%weight = step"])]),
            (0.7, [f"scale = mod({rng.choice(['maxval', 'sum'])}({self.section(to)}), 101)"]),
            (0.5, self.around([*nest, f"scale = max(scale, {self.element(to)})"] if "scale" not in weight else nest)),
            (0.5, [f"if (step == 5) {rng.choice([f'{anywhere} = 7', f'scale = {anywhere}', f'print *, {anywhere}'])}"])]
        return rng.choices([lines for _, lines in choices], [weight for weight, _ in choices])[0]


def case(seed: int, number: int, extents: list[int]) -> list[str]:
    rng = Chooser(f"{seed} {number}")
    stepper = Stepper(rng, extents)
    step = [line for _ in range(rng.randint(1, 5)) for line in stepper.statement()]
    lines = ["integer :: i, j, k, step", f"print '(a)', 'case {number}'", "call fill", f"do step = 1, {rng.randint(6, 14)}",
             *indented(step), "end do", "call show"]
    return [f"subroutine case{number}", *indented(lines), "end subroutine"]


def program(seed: int, numbers: list[int]) -> str:
    rng = Chooser(seed)
    extents = [rng.randint(10, 30) for _ in range(2 + seed % 2)]
    formats = ", ".join([*rng.choices(["*", "*", "BLOCK"], k=len(extents) - 1), "BLOCK"])
    stepper = Stepper(rng, extents)
    bounds, indices = ", ".join(f"0:{n + 1}" for n in extents), ", ".join(stepper.indices)
    every = ", ".join(f"{index}=0:{n + 1}" for index, n in zip(stepper.indices, extents))
    place = " + ".join(f"{factor}*{index}" for factor, index in zip((1, 37, 523), stepper.indices))
    procedures = [
        "pure integer function doubled(x)", "  integer, intent(in) :: x", "  doubled = 2*x", "end function",
        "pure integer function scaled(x)", "  integer, intent(in) :: x", "  scaled = scale*x", "end function",
        "subroutine smooth(x, y, by)", f"  integer :: x({bounds}), y({bounds}), work({bounds}), by", "  !HPF$ INHERIT x, y",
        "  !HPF$ ALIGN work WITH x", "  work = y + by",
        f"  {stepper.section('x')} = mod({stepper.section('work', True)} + {stepper.section('work', True)}, 1009)", "end subroutine",
        "subroutine fill", "  integer :: i, j, k", "  scale = 3; table = [(i, i=1, size(table))]; state%weight = 2",
        *(f"  forall ({every}) {name}({indices}) = mod(({place} + {salt})**2, 1009)" for salt, name in enumerate(ARRAYS)), "end subroutine",
        "subroutine show", "  integer :: i, j, k", f"  integer(8) :: place({bounds})", "  !HPF$ ALIGN place WITH a",
        f"  forall ({every}) place({indices}) = 1 + {place}", f"  print *, scale, {', '.join(f'sum({name}*place)' for name in ARRAYS)}",
        "end subroutine", *(line for number in numbers for line in case(seed, number, extents))]
    lines = ["module cases", "  implicit none", "  type settings", "    integer :: weight", "  end type", "  type(settings) :: state",
             f"  integer :: scale, table({max(extents)}), inner({', '.join(map(str, extents))})",
             f"  integer, dimension({bounds}) :: {', '.join(ARRAYS)}", f"  !HPF$ DISTRIBUTE ({formats}) :: a, b",
             "  !HPF$ ALIGN c WITH a", f"  !HPF$ ALIGN inner({indices}) WITH a({indices})", "contains", *indented(procedures), "end module",
             "program random", "  use cases", "  implicit none", "  integer :: first", "  character(9) :: word",
             "  call get_command_argument(1, word)", "  read (word, '(i9)') first",
             *(f"  if (first <= {number}) call case{number}" for number in numbers), "end program"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    print(program(int(sys.argv[1]), [*map(int, sys.argv[3:])] or [*range(1, int(sys.argv[2]) + 1)]), end="")
