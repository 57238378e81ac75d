/* The little of SVG that the pictures need. */
#include "svg.h"

#include "base/arith.h"

#include <inttypes.h>
#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <wchar.h>

enum { LONGEST_TITLE = 120, LONGEST_TEXT = 256 };

/* In characters of a fixed-width font, or -1 if it is not short, printable UTF-8. */
static int columns_of(const char *title)
{
    wchar_t wide[LONGEST_TITLE + 1];

    setlocale(LC_CTYPE, "C.UTF-8");
    const size_t length = mbstowcs(wide, title, LONGEST_TITLE + 1);
    return length > LONGEST_TITLE ? -1 : wcswidth(wide, length);
}

hpf_status svg_check_title(const char *title)
{
    if (title && columns_of(title) < 0)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "--title must be one line of at most %d printable characters, in UTF-8",
                         LONGEST_TITLE);
    return HPF_SUCCESS;
}

int svg_title_height(const char *title)
{
    return title ? SVG_LINE + SVG_MARGIN / 2 : 0;
}

static void put_escaped(FILE *out, const char *text)
{
    for (; *text; text++)
        if (*text == '<' || *text == '>' || *text == '&')
            fputs(*text == '<' ? "&lt;" : *text == '>' ? "&gt;" : "&amp;", out);
        else
            fputc(*text, out);
}

void svg_begin(FILE *out, int width, int height, const char *title)
{
    if (title)
        width = (int)hpfi_max(width, columns_of(title) * SVG_CHARACTER + 2 * SVG_MARGIN);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"monospace\" font-size=\"13\">\n"
            "<style>rect{stroke:#fff;stroke-width:.7}text{pointer-events:none}</style>\n",
            width, height, width, height);
    svg_rectangle(out, (svg_box){0, 0, width, height}, 0xffffff, NULL);
    if (title) {
        fprintf(out, "<text x=\"%d\" y=\"%d\" font-weight=\"bold\">", SVG_MARGIN, 2 * SVG_MARGIN);
        put_escaped(out, title);
        fputs("</text>\n", out);
    }
}

void svg_end(FILE *out)
{
    fputs("</svg>\n", out);
}

void svg_text(FILE *out, double x, double y, const char *anchor, const char *format, ...)
{
    char text[LONGEST_TEXT];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(out, "<text x=\"%.5g\" y=\"%.5g\" text-anchor=\"%s\">", x, y + 4.5, anchor);
    put_escaped(out, text);
    fputs("</text>\n", out);
}

void svg_rectangle(FILE *out, svg_box box, unsigned colour, const char *hint)
{
    fprintf(out, "<rect x=\"%.5g\" y=\"%.5g\" width=\"%.5g\" height=\"%.5g\" fill=\"#%06x\"", box.x,
            box.y, box.width, box.height, colour);
    if (!hint) {
        fputs("/>\n", out);
        return;
    }
    fputs("><title>", out);
    put_escaped(out, hint);
    fputs("</title></rect>\n", out);
}

void svg_label(FILE *out, svg_box box, hpf_index number)
{
    if (box.height >= 13 && box.width >= snprintf(NULL, 0, "%" PRId64, number) * SVG_CHARACTER + 2)
        svg_text(out, box.x + box.width / 2, box.y + box.height / 2, "middle", "%" PRId64, number);
}
