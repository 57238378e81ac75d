/* Writing a user's text so that it stays text, whatever bytes it has. */
#include "report/quote.h"

#include <stdbool.h>
#include <string.h>

enum { NOT_UTF8 = -1, REPLACEMENT_CHARACTER = 0xfffd };

typedef struct {
    int code, bytes;
} character;

/* Not mbrtowc(), which follows the program's locale. */
static character decode(const char *text)
{
    static const int least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *byte = (const unsigned char *)text;
    const character bad = {NOT_UTF8, 1};

    if (*byte < 0x80)
        return (character){*byte, 1};
    if (*byte < 0xc0 || *byte > 0xf4)
        return bad;
    const int bytes = *byte >= 0xf0 ? 4 : *byte >= 0xe0 ? 3 : 2;
    int code = *byte & (0x7f >> bytes);
    for (int b = 1; b < bytes; b++) {
        if ((byte[b] & 0xc0) != 0x80)
            return bad;
        code = code << 6 | (byte[b] & 0x3f);
    }
    if (code < least[bytes] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return bad;
    return (character){code, bytes};
}

/* Those beyond ASCII break lines, or turn the text that follows around. */
static bool is_unprintable(int code)
{
    return code < ' ' || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void put_visibly(FILE *out, const char *text, const char *markup)
{
    for (character c; *text; text += c.bytes) {
        c = decode(text);
        if (is_unprintable(c.code))
            for (int b = 0; b < c.bytes; b++)
                fprintf(out, "\\x%02x", (unsigned char)text[b]);
        else if (strchr(markup, *text))
            fprintf(out, "&#%d;", *text);
        else
            fwrite(text, 1, (size_t)c.bytes, out);
    }
}

void hpfi_put_plain(FILE *out, const char *text)
{
    put_visibly(out, text, "");
}

void hpfi_put_html(FILE *out, const char *text)
{
    put_visibly(out, text, "<>&\"'");
}

void hpfi_put_json(FILE *out, const char *text)
{
    fputc('"', out);
    for (character c; *text; text += c.bytes) {
        c = decode(text);
        if (is_unprintable(c.code) || strchr("\"\\<", *text))
            fprintf(out, "\\u%04x", (unsigned)(c.code < 0 ? REPLACEMENT_CHARACTER : c.code));
        else
            fwrite(text, 1, (size_t)c.bytes, out);
    }
    fputc('"', out);
}
