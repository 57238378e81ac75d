/* Parsing and writing the header of a .npy file. */
#include "io/npy_header.h"

#include "base/arith.h"
#include "base/element.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAGIC_BYTES = 6, ALIGNMENT = 64, LONGEST_WORD = 32 };
static const char native_order = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>';

typedef struct {
    const char *start, *at, *end;
} cursor;

static char kind_of(hpf_type type)
{
    static const char kinds[] = {
        [HPFI_NOT_A_TYPE] = '?',    [HPFI_INTEGER_CLASS] = 'i', [HPFI_REAL_CLASS] = 'f',
        [HPFI_COMPLEX_CLASS] = 'c', [HPFI_LOGICAL_CLASS] = 'b', [HPFI_OPAQUE_CLASS] = 'V'};
    return kinds[hpfi_type_class_of(type)];
}

static hpf_status damaged(const cursor *text, const char *expected)
{
    return HPFI_FAIL(HPF_ERR_IO, "its header is damaged: expected %s at byte %td", expected,
                     text->at - text->start);
}

static void skip_space(cursor *text)
{
    while (text->at < text->end && *text->at && strchr(" \t\r\n", *text->at))
        text->at++;
}

static bool take(cursor *text, const char *word)
{
    const size_t length = strlen(word);

    skip_space(text);
    if ((size_t)(text->end - text->at) < length || memcmp(text->at, word, length) != 0)
        return false;
    text->at += length;
    return true;
}

static hpf_status take_string(cursor *text, char word[LONGEST_WORD])
{
    size_t length = 0;

    if (!take(text, "'") && !take(text, "\""))
        return damaged(text, "a quoted word");
    const char quote = text->at[-1];
    for (; text->at < text->end && *text->at != quote; text->at++) {
        if (length == LONGEST_WORD - 1 || *text->at < ' ' || *text->at > '~')
            break;
        word[length++] = *text->at;
    }
    word[length] = '\0';
    if (text->at == text->end || *text->at != quote)
        return damaged(text, "a closing quote");
    text->at++;
    return HPF_SUCCESS;
}

static bool take_number(cursor *text, hpf_index *number)
{
    skip_space(text);
    const char *first = text->at;
    for (*number = 0; text->at < text->end && *text->at >= '0' && *text->at <= '9'; text->at++)
        if (!hpfi_mul_fits(*number, 10, number) || !hpfi_add_fits(*number, *text->at - '0', number))
            return false;
    return text->at > first;
}

static hpf_status take_type(cursor *text, hpfi_npy_header *header)
{
    char word[LONGEST_WORD] = "";
    hpf_index size = 0;

    if (take(text, "["))
        return HPFI_FAIL(HPF_ERR_IO, "it holds records with fields; save each field by itself");
    HPFI_PASS(take_string(text, word));
    const char *kind = word + (word[0] && strchr("<>|=", word[0]));
    cursor digits = {word, kind + (*kind != '\0'), kind + strlen(kind)};
    const bool sized = take_number(&digits, &size) && digits.at == digits.end && size > 0;
    const bool swapped = word[0] == ('<' ^ '>' ^ native_order);
    if (sized && (*kind == 'u' || *kind == 'f')) {
        const hpfi_encoding encoding = {*kind == 'u' ? HPFI_UNSIGNED : HPFI_HALF, (size_t)size,
                                        swapped};
        if (hpfi_encoding_describe(encoding, &header->stored)) {
            header->encoding = encoding;
            return HPF_SUCCESS;
        }
    }
    HPFI_FOR_TYPES(type) {
        hpfi_element element;
        /* Strings of bytes are as opaque as NumPy's void. */
        if (sized && type != HPF_LOGICAL && kind_of(type) == (*kind == 'S' ? 'V' : *kind) &&
            hpfi_element_make(type, (size_t)size, &element) == HPF_SUCCESS) {
            header->stored.type = type;
            header->stored.element_size = element.size;
            header->encoding.swapped = hpfi_type_is_numeric(type) && swapped;
            return HPF_SUCCESS;
        }
    }
    return HPFI_FAIL(HPF_ERR_IO, "its type '%s' matches no element type; convert it with astype",
                     word);
}

static hpf_status take_order(cursor *text, hpf_stored_array *stored)
{
    stored->order = take(text, "True") ? HPF_FIRST_FASTEST : HPF_LAST_FASTEST;
    return stored->order == HPF_FIRST_FASTEST || take(text, "False")
               ? HPF_SUCCESS
               : damaged(text, "True or False");
}

static hpf_status take_shape(cursor *text, hpf_stored_array *stored)
{
    if (!take(text, "("))
        return damaged(text, "a shape");
    for (bool more = true; !take(text, ")"); more = take(text, ",")) {
        if (more && stored->ndims == HPF_MAX_DIMS)
            return HPFI_FAIL(HPF_ERR_LIMIT, "it has more than the limit of %d dimensions",
                             HPF_MAX_DIMS);
        if (!more || !take_number(text, &stored->extent[stored->ndims++]))
            return damaged(text, "an extent of at most 2^60");
        take(text, "L"); /* as Python 2 wrote it */
    }
    return HPF_SUCCESS;
}

static hpf_status take_dictionary(cursor *text, hpfi_npy_header *header)
{
    static const char *const keys[] = {"descr", "fortran_order", "shape"};
    bool seen[3] = {false};

    if (!take(text, "{"))
        return damaged(text, "'{'");
    for (int count = 0; count < 3; count++) {
        char word[LONGEST_WORD];
        int key = 0;
        if (count > 0 && !take(text, ","))
            return damaged(text, "another entry");
        HPFI_PASS(take_string(text, word));
        while (key < 3 && strcmp(word, keys[key]) != 0)
            key++;
        if (key == 3 || seen[key] || !take(text, ":"))
            return damaged(text, "descr, fortran_order and shape, once each,");
        seen[key] = true;
        HPFI_PASS(key == 0   ? take_type(text, header)
                  : key == 1 ? take_order(text, &header->stored)
                             : take_shape(text, &header->stored));
    }
    take(text, ",");
    return take(text, "}") ? HPF_SUCCESS : damaged(text, "'}'");
}

hpf_status hpfi_npy_parse(const char *start, size_t bytes, hpfi_npy_header *header)
{
    const unsigned char *byte = (const unsigned char *)start;
    size_t length = 0;

    *header = (hpfi_npy_header){0};
    if (bytes < MAGIC_BYTES || memcmp(start, HPFI_NPY_MAGIC, MAGIC_BYTES) != 0)
        return HPFI_FAIL(HPF_ERR_IO, "it is not a .npy file");
    if (bytes < MAGIC_BYTES + 6)
        return HPFI_FAIL(HPF_ERR_IO, "it is truncated inside its header");
    if (byte[MAGIC_BYTES] < 1 || byte[MAGIC_BYTES] > 3)
        return HPFI_FAIL(HPF_ERR_IO, "it has .npy version %d; versions 1 to 3 are known",
                         byte[MAGIC_BYTES]);
    const size_t prefix = MAGIC_BYTES + (byte[MAGIC_BYTES] == 1 ? 4 : 6);
    for (size_t at = prefix; at-- > MAGIC_BYTES + 2;)
        length = 256 * length + byte[at];
    if (prefix + length > HPFI_NPY_LONGEST_HEADER)
        return HPFI_FAIL(HPF_ERR_LIMIT, "its header of %zu bytes exceeds the limit of %d",
                         prefix + length, HPFI_NPY_LONGEST_HEADER);
    if (prefix + length > bytes)
        return HPFI_FAIL(HPF_ERR_IO, "it is truncated inside its header");
    header->data_offset = (int64_t)(prefix + length);
    return take_dictionary(&(cursor){start, start + prefix, start + prefix + length}, header);
}

size_t hpfi_npy_print(const hpf_stored_array *stored, char text[HPFI_NPY_WRITTEN_HEADER])
{
    const size_t prefix = MAGIC_BYTES + 4, room = HPFI_NPY_WRITTEN_HEADER;
    const bool has_order = hpfi_type_is_numeric(stored->type) && stored->element_size > 1;
    size_t used = prefix;

    used += (size_t)snprintf(
        text + used, room - used, "{'descr': '%c%c%zu', 'fortran_order': %s, 'shape': (",
        has_order ? native_order : '|', kind_of(stored->type), stored->element_size,
        stored->order == HPF_FIRST_FASTEST ? "True" : "False");
    for (int d = 0; d < stored->ndims; d++)
        used += (size_t)snprintf(text + used, room - used, "%" PRId64 ",", stored->extent[d]);
    used += (size_t)snprintf(text + used, room - used, "), }");
    const size_t length = (size_t)hpfi_round_up((hpf_index)used + 1, ALIGNMENT);
    memset(text + used, ' ', length - used);
    text[length - 1] = '\n';
    const unsigned char start[] = {0x93,
                                   'N',
                                   'U',
                                   'M',
                                   'P',
                                   'Y',
                                   1,
                                   0,
                                   (length - prefix) & 255,
                                   ((length - prefix) >> 8) & 255};
    memcpy(text, start, sizeof start);
    return length;
}
