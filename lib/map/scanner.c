/* Reading the tokens of a mapping's text, and naming the column of an error. */
#include "map/scanner.h"

#include "base/arith.h"

#include <inttypes.h>
#include <string.h>

/* How much of a long text a message quotes on each side of the column, and of a long word. */
enum { QUOTED = 48 };

/* Not <ctype.h>, whose answers change with the caller's locale. */
static int upper(char c)
{
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

static bool is_letter(char c)
{
    return upper(c) >= 'A' && upper(c) <= 'Z';
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static size_t word_length(const char *at)
{
    size_t length = 0;
    while (is_letter(at[length]) || is_digit(at[length]) || at[length] == '_')
        length++;
    return length;
}

static void advance(hpfi_scanner *scanner, size_t length)
{
    scanner->at += length;
    scanner->at += strspn(scanner->at, " \t\r\n");
}

hpf_status hpfi_scan_begin(hpfi_scanner *scanner, const char *what, const char *text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";

    if (!text)
        return HPFI_FAIL(HPF_ERR_ARG, "%s is NULL", what);
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    *scanner = (hpfi_scanner){what, text, text};
    advance(scanner, 0);
    return HPF_SUCCESS;
}

bool hpfi_scan_sign(hpfi_scanner *scanner, char sign)
{
    if (*scanner->at != sign)
        return false;
    advance(scanner, 1);
    return true;
}

hpfi_name hpfi_scan_name(hpfi_scanner *scanner)
{
    const hpfi_name name = {scanner->at, is_letter(*scanner->at) ? word_length(scanner->at) : 0};
    advance(scanner, name.length);
    return name;
}

bool hpfi_names_equal(hpfi_name a, hpfi_name b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (upper(a.start[i]) != upper(b.start[i]))
            return false;
    return true;
}

bool hpfi_scan_word(hpfi_scanner *scanner, const char *word)
{
    const hpfi_name found = {scanner->at, word_length(scanner->at)};

    if (!hpfi_names_equal(found, (hpfi_name){word, strlen(word)}))
        return false;
    advance(scanner, found.length);
    return true;
}

hpf_status hpfi_scan_expect(hpfi_scanner *scanner, char sign)
{
    const char quoted[] = {'\'', sign, '\'', '\0'};
    return hpfi_scan_sign(scanner, sign) ? HPF_SUCCESS : hpfi_scan_expected(scanner, quoted);
}

hpf_status hpfi_scan_integer(hpfi_scanner *scanner, const char *what, hpf_index least,
                             hpf_index most, hpf_index *value)
{
    const char *start = scanner->at;
    const bool negative = !hpfi_scan_sign(scanner, '+') && hpfi_scan_sign(scanner, '-');
    hpf_index size = 0;

    if (!is_digit(*scanner->at))
        return hpfi_scan_expected(scanner, what);
    for (; is_digit(*scanner->at); scanner->at++)
        if (!hpfi_mul_fits(size, 10, &size) || !hpfi_add_fits(size, *scanner->at - '0', &size))
            return HPFI_SCAN_FAIL(scanner, start, HPF_ERR_LIMIT,
                                  "the number is past the limit of 2^60");
    advance(scanner, 0);
    *value = negative ? -size : size;
    if (*value < least || *value > most)
        return HPFI_SCAN_FAIL(
            scanner, start, HPF_ERR_ARG, "%s must be at %s %" PRId64 ", not %" PRId64, what,
            *value < least ? "least" : "most", *value < least ? least : most, *value);
    return HPF_SUCCESS;
}

hpf_status hpfi_scan_list(hpfi_scanner *scanner, hpfi_item_reader *read, void *argument,
                          hpf_index *count)
{
    *count = 0;
    HPFI_PASS(hpfi_scan_expect(scanner, '('));
    if (hpfi_scan_sign(scanner, ')'))
        return HPF_SUCCESS;
    do {
        HPFI_PASS(read(scanner, *count, argument));
        ++*count;
    } while (hpfi_scan_sign(scanner, ','));
    return hpfi_scan_sign(scanner, ')') ? HPF_SUCCESS : hpfi_scan_expected(scanner, "',' or ')'");
}

void hpfi_scan_locate(const hpfi_scanner *scanner, const char *at)
{
    const ptrdiff_t before = at - scanner->text;
    const char *from = before > QUOTED ? at - QUOTED : scanner->text;
    const char *to = at + strnlen(at, QUOTED);

    hpfi_message_set("column %td of the %s \"%s%.*s%s\": %s", before + 1, scanner->what,
                     from > scanner->text ? "..." : "", (int)(to - from), from, *to ? "..." : "",
                     hpfi_message());
}

hpf_status hpfi_scan_expected(const hpfi_scanner *scanner, const char *what)
{
    const char *at = scanner->at;
    const int length = (int)hpfi_min(hpfi_max((hpf_index)word_length(at), 1), QUOTED);

    if (*at == '\0')
        return HPFI_SCAN_FAIL(scanner, at, HPF_ERR_ARG, "expected %s, but the text ends", what);
    if (*at < ' ' || *at > '~')
        return HPFI_SCAN_FAIL(scanner, at, HPF_ERR_ARG,
                              "expected %s, found a character that is not printable ASCII", what);
    return HPFI_SCAN_FAIL(scanner, at, HPF_ERR_ARG, "expected %s, found '%.*s'", what, length, at);
}
