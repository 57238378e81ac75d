"""manual.py SCRATCH PAGE...: check pages of the manual, from the build folder.

- Links and their anchors resolve, and the library's names that a page quotes exist.
- C and Fortran blocks compile. A block is a program, procedures, or statements. The last two know
  the usual headers or modules, `context`, and what `<!-- given DECLARATIONS -->` above them adds.
- Programs run, and print the lines of `<!-- prints LINE -->` above them.
- Commands of hpfrt-explain print and draw what the page shows.
"""

import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Iterator
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

SOURCE = Path(os.environ["srcdir"])
BUILD = Path.cwd()
LIBRARY_NAME = re.compile(r"\b(?:hpfi?|HPFI?|HPFRT)_\w+")

C_PRELUDE = """#include <hpfrt.h>
#include <hpfrt/kernel.h>
#include <hpfrt_solve.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
extern hpf_context *context;
"""
FORTRAN_PRELUDE = """module snippet
use, intrinsic :: iso_c_binding
use, intrinsic :: iso_fortran_env
use hpfrt
use hpfrt_solve
implicit none
type(hpf_context) :: context
"""


@dataclass
class Block:
    page: Path
    line: int  # of the first line of code
    language: str
    code: str
    comment: str  # the hidden one just above

    def hidden(self, word: str) -> list[str]:
        return re.findall(rf"<!-- {word}\s+(.*?)\s*-->", self.comment, re.S)

    def has(self, pattern: str) -> bool:
        return re.search(pattern, self.code, re.M) is not None


@cache
def parse(page: Path) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page: Path) -> Iterator[Token]:
    for token in parse(page):
        yield from token.children or []


def blocks(page: Path) -> Iterator[Block]:
    comment = ""
    for token in parse(page):
        if token.type in ("fence", "code_block") and token.map:
            line = token.map[0] + 1 + (token.type == "fence")
            yield Block(page, line, token.info.strip(), token.content, comment)
        comment = comment + token.content if token.type == "html_block" else ""


def anchors(page: Path) -> set[str]:
    tokens = parse(page)
    titles = (after.content for token, after in zip(tokens, tokens[1:]) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles}


def bad_links(page: Path) -> Iterator[str]:
    for token in inline(page):
        link = str(token.attrs.get("href") or token.attrs.get("src") or "")
        parts = urlsplit(unquote(link))
        if not link or parts.scheme:
            continue
        target = page.parent / parts.path if parts.path else page
        if not target.exists() or (parts.fragment and parts.fragment not in anchors(target)):
            yield f"{page}: the link {link} leads nowhere"


@cache
def library_names() -> set[str]:
    files = [path for folder in ("include", "lib", "tools/fc") for path in (SOURCE / folder).rglob("*")
             if path.suffix in (".h", ".c", ".f90", ".F90", ".inc")]
    return {name for path in files for name in LIBRARY_NAME.findall(path.read_text(encoding="utf-8"))}


def bad_names(page: Path) -> Iterator[str]:
    quoted = " ".join(token.content for token in inline(page) if token.type == "code_inline")
    for name in sorted(set(LIBRARY_NAME.findall(quoted)) - library_names()):
        # A family, such as hpf_schedule_, or a type that HPF_FIELD_TYPE makes.
        if not name.endswith("_") and not name.startswith("hpf_field_"):
            yield f"{page}: the library has no {name}"


def run(folder: Path, *command: str | Path) -> str:
    return subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True,
                          encoding="utf-8", timeout=120, check=True).stdout


def tool(variable: str) -> list[str]:
    return shlex.split(os.environ[variable])


def c_source(block: Block, located: str) -> str:
    given = "\n".join(block.hidden("given"))
    if block.has(r"^#include"):
        return f"{given}\n{located}"
    if block.has(r"^\{$"):
        return f"{C_PRELUDE}{given}\n{located}"
    return f"{C_PRELUDE}{given}\nvoid snippet(void) {{\n{located}}}\n"


def fortran_source(block: Block, located: str) -> str:
    if block.has(r"^(module|program) "):
        return located
    if not block.has(r"^end (subroutine|function)"):
        located = f"subroutine statements\n{located}end subroutine\n"
    return "\n".join([FORTRAN_PRELUDE, *block.hidden("given"), "contains", located, "end module\n"])


def bad_code(block: Block, folder: Path) -> Iterator[str]:
    located = f'# {block.line} "{block.page}"\n{block.code}'
    if block.language == "c":
        source, text, library = "snippet.c", c_source(block, located), "libhpfrt.la"
        compiler = [*tool("MPICC"), "-std=gnu11", "-Wall", "-Wno-unused", "-Wno-pass-failed",
                    f"-I{SOURCE}/include"]
    else:
        source, text, library = "snippet.F90", fortran_source(block, located), "libhpfrt_fortran.la"
        compiler = [*tool("MPIFC"), "-std=f2018", f"-I{BUILD}/lib/fortran",
                    f"-I{BUILD}/lib/solve/fortran"]
    # OpenMP would put a serial Fortran program's arrays on the stack.
    compiler += ["-Werror"] if block.has(r"^ *!HPF\$") else ["-fopenmp", "-Werror"]
    (folder / source).write_text(text, encoding="utf-8")
    run(folder, *compiler, "-O2", "-c", source)
    if not block.has(r"^(int main\(|program )"):
        return
    run(folder, BUILD / "libtool", "--tag=CC", "--mode=link", *compiler, "-no-install", "snippet.o",
        BUILD / library, "-lm", "-o", "snippet")
    ranks = "3" if block.has("hpf_init") else "1"
    printed = run(folder, *tool("MPIEXEC"), "-n", ranks, "./snippet")
    for line in block.hidden("prints"):
        if line not in printed.splitlines():
            yield f"{block.page}:{block.line}: the program printed {printed.strip()}, not {line}"


def bad_explanation(block: Block, folder: Path) -> Iterator[str]:
    command, _, shown = block.code.replace("\\\n", "").partition("\n")
    printed = run(folder, "bash", "-o", "pipefail", "-c",
                  f"PATH={shlex.quote(str(BUILD))}/tools/explain:$PATH; {command.removeprefix('$ ')}")
    if command.startswith("$ ") and printed != shown:
        yield f"{block.page}:{block.line}: the command prints\n{printed}"
    for drawn in folder.glob("*.svg"):
        kept = block.page.parent / "pictures" / drawn.name
        if not kept.exists() or kept.read_bytes() != drawn.read_bytes():
            yield f"{block.page}:{block.line}: the command does not draw {kept}"


def bad_block(block: Block, folder: Path) -> list[str]:
    folder.mkdir(exist_ok=True)
    try:
        if block.language == "c" or (block.language == "fortran" and "MPIFC" in os.environ):
            return list(bad_code(block, folder))
        if re.match(r"(\$ )?hpfrt-explain ", block.code):
            return list(bad_explanation(block, folder))
    except subprocess.CalledProcessError as error:
        return [f"{block.page}:{block.line - 1}: this block fails\n{error.stdout}{error.stderr}"]
    return []


def main(scratch: Path, pages: list[Path]) -> int:
    faults = [fault for page in pages for check in (bad_links, bad_names) for fault in check(page)]
    found = [block for page in pages for block in blocks(page)]
    folders = [scratch / f"{pages[0].stem}-{n}" for n in range(len(found))]
    with ThreadPoolExecutor(2) as pool:
        faults += [fault for some in pool.map(bad_block, found, folders) for fault in some]
    for fault in faults:
        print(fault, file=sys.stderr)
    print(f"{len(pages)} pages, {len(found)} blocks, {len(faults)} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]]))
