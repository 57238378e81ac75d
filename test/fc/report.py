"""report.py TRANSLATOR LAUNCHER...: build a program in one folder, and run it in another."""
import html.parser
import os
import pathlib
import subprocess
import sys

MARKUP = "! </td><script>alert('&amp;')</script> %s%n"
LINES = ["program ring", "  integer(8) :: a(100), b(100)", "  !HPF$ DISTRIBUTE (BLOCK) :: a, b", MARKUP,
         *["  ! a line that is far from any loop"] * 2000,
         MARKUP, "  do step = 1, 7", "\ta = step", "    b(2:) = a(:99) + 1", "    a = b(100:1:-1)", "  end do", "end program"]


class Page(html.parser.HTMLParser):
    def __init__(self):
        super().__init__()
        subprocess.run([*sys.argv[2:], "-n", "2", "../ring"], cwd="elsewhere", check=True,
                       stdin=subprocess.DEVNULL, env={**os.environ, "HPFRT_REPORT": "html:page.html"})
        self.tags, self.rows, self.text, self.in_cell = set(), [], "", False
        self.feed(pathlib.Path("elsewhere/page.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.in_cell = tag == "td"
        if tag == "tr":
            self.rows.append([])
        if tag == "td":
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        self.in_cell = False

    def handle_data(self, data):
        self.text += data
        if self.in_cell:
            self.rows[-1][-1] += data

    def margin(self, number, text):
        (row,) = [row for row in self.rows if row[-2:] == [str(number), text]]
        return row[:-2]


for folder in "it's <b>here", "elsewhere":
    os.mkdir(folder)
source = pathlib.Path("it's <b>here/ring.f90")
source.write_text("\r\n".join(LINES))
subprocess.run([sys.argv[1], "-w", "ring.f90", "-o", "../ring"], cwd=source.parent, check=True)

page = Page()
assert not {"script", "b"} & page.tags and str(source.resolve()) in page.text
assert ["ring.f90:2008", "loop"] in [row[:2] for row in page.rows]
assert page.margin(2005, MARKUP) == [""]
assert page.margin(2007, "        a = step")[::4] == ["7", "0"]
# One element crosses between the ranks in each step.
assert page.margin(2008, "    b(2:) = a(:99) + 1")[::4] == ["7", "56 B"]
assert page.margin(2009, "    a = b(100:1:-1)")[::4] == ["7", "5.60 kB"]
assert page.text.count("far from any loop") == 1

# A short file is shown whole. This one passes for the one that was compiled.
built = source.stat()
source.write_text("\n".join(line.replace("  ! a line that is far from any loop", "!far") for line in LINES))
os.utime(source, ns=(built.st_atime_ns, built.st_mtime_ns))
assert Page().text.count("!far") == 2000

os.utime(source, (built.st_atime, built.st_mtime + 1000))
page = Page()
assert "has changed since" in page.text and "details" not in page.tags

source.unlink()
assert "Source" not in Page().text
os.mkfifo(source)
assert "Source" not in Page().text
