/* Joining the lines of either source form into statements and directives. */
#include "base/settings.h"
#include "read/internal.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { SENTINEL_LENGTH = 5, FIRST_COLUMN = 6 };

typedef struct {
    list *lines;
    bool is_fixed;
    int depth;
    size_t *bytes_read;
    const source_file *opened;
    position at; /* of the line at hand */
    table marked_files;
    located_text statement, directive, spaced;
    int label;
    char quote;                          /* of the string that is open */
    long hollerith;                      /* characters of an H constant still to come */
    bool continues, directive_continues; /* after an ampersand */
    bool is_xmp;                         /* the directive at hand */
} reader;

static void read_file(reader *r);

void located_add(located_text *to, char character, position at)
{
    if (to->characters.length == to->room) {
        const position *old = to->at;
        to->room = 2 * to->room + 256;
        to->at = allocate(to->room * sizeof *to->at);
        for (size_t i = 0; i < to->characters.length; i++)
            to->at[i] = old[i];
    }
    to->at[to->characters.length] = at;
    text_append(&to->characters, &character, 1);
}

source_file *find_file(const char *name, const source_file *from)
{
    const char *slash = strrchr(from->path, '/');
    const int folder = slash && name[0] != '/' ? (int)(slash + 1 - from->path) : 0;
    source_file *file = load_file(format("%.*s%s", folder, from->path, name));

    for (const char *const *next = settings.include_folders; !file && *next; next++)
        file = load_file(format("%s/%s", *next, name));
    return file ? file : load_file(name);
}

/* Returns false if the line is left to the compiler, which knows where MPI's file is. */
static bool include(const reader *r, const token *name)
{
    const char *path = copy_text(name->text + 1, strlen(name->text) - 2);
    reader inner = {.lines = r->lines,
                    .is_fixed = r->is_fixed,
                    .depth = r->depth + 1,
                    .bytes_read = r->bytes_read,
                    .opened = find_file(path, name->at.file)};

    /* Units get XcalableMP's names from its module. */
    if (same(path, "xmp_lib.h"))
        return true;
    if (!inner.opened && same(path, "mpif.h"))
        return false;
    if (same(path, "xmp_coarray.h"))
        fail(name->at, "coarrays are not supported");
    if (!inner.opened)
        fail(name->at, "cannot open the included file %s; name its folder with -I", path);
    if (r->depth == MOST_NESTING)
        fail(name->at, "files include one another over %d deep", MOST_NESTING);
    read_file(&inner);
    return true;
}

static void add_line(reader *r, const located_text *characters, bool is_directive)
{
    logical_line *line = NEW(logical_line);

    *line = (logical_line){is_directive ? 0 : r->label, is_directive, tokenise(characters),
                           is_directive && r->is_xmp};
    if (!is_directive && !line->label && line->token->kind == TOKEN_INTEGER)
        line->label = (int)(strtol((line->token++)->text, NULL, 10) % 100000);
    const token *t = line->token;
    if (!is_directive && is_word(t, "include") && t[1].kind == TOKEN_STRING && !t[2].kind &&
        include(r, &t[1]))
        return;
    if (t->kind != TOKEN_END)
        list_add(r->lines, line);
}

static void end_directive(reader *r)
{
    if (r->directive.characters.length > 0)
        add_line(r, &r->directive, true);
    r->directive.characters.length = 0;
}

static void end_statement(reader *r)
{
    if (r->quote)
        fail(r->statement.at[0], "a character constant in this statement has no end");
    r->spaced.characters.length = 0;
    if (r->is_fixed && r->statement.characters.length > 0)
        respace(&r->statement, &r->spaced);
    const located_text *whole = r->is_fixed ? &r->spaced : &r->statement;
    if (whole->characters.length > 0)
        add_line(r, whole, false);
    r->statement.characters.length = 0;
    r->label = 0;
}

/* At an H: if a count comes before it, and before that what comes before a constant, turn the two
 * into the start of a string. */
static bool begins_hollerith(reader *r, position at)
{
    text *so_far = &r->statement.characters;
    size_t first = so_far->length, before = 0;

    while (first > 0 && isdigit((unsigned char)so_far->data[first - 1]))
        first--;
    for (before = first; before > 0 && so_far->data[before - 1] == ' ';)
        before--;
    if (first == so_far->length || before == 0 || !strchr("(,/=", so_far->data[before - 1]))
        return false;
    r->hollerith = strtol(so_far->data + first, NULL, 10);
    if (r->hollerith <= 0)
        return false;
    so_far->length = first;
    located_add(&r->statement, r->quote = '\'', at);
    return true;
}

static void add_to_string(reader *r, char c, position at)
{
    located_add(&r->statement, c, at);
    if (r->hollerith == 0) {
        r->quote = (char)(c == r->quote ? 0 : r->quote);
        return;
    }
    if (c == '\'')
        located_add(&r->statement, c, at);
    if (--r->hollerith == 0) {
        located_add(&r->statement, '\'', at);
        r->quote = 0;
    }
}

static bool is_blank(const char *rest, bool or_comment)
{
    rest += strspn(rest, " \t\f\x1a");
    return *rest == '\0' || (or_comment && *rest == '!');
}

/* Some compilers take `a(i). ne. 0` in free form too. */
static bool splits_operator(const reader *r, const char *blank)
{
    const text *so_far = &r->statement.characters;

    return so_far->length > 1 && strncmp(so_far->data + so_far->length - 2, ").", 2) == 0 &&
           isalpha((unsigned char)blank[1]);
}

static void scan_statement(reader *r, const char *line, size_t first, size_t end)
{
    const size_t length = strlen(line);

    r->continues = false;
    for (size_t i = first; i < end && (i < length || r->quote); i++) {
        const position at = {r->at.file, r->at.line, (int)i + 1};
        const char c = (char)(i < length ? line[i] : ' ');
        if (c == '&' && !r->is_fixed && is_blank(line + i + 1, !r->quote)) {
            r->continues = true;
            return;
        }
        if (r->quote)
            add_to_string(r, c, at);
        else if (c == '!')
            return;
        else if (c == ' ' && splits_operator(r, line + i))
            continue;
        else if (c == ';')
            end_statement(r);
        else if (c == '\'' || c == '"')
            located_add(&r->statement, r->quote = c, at);
        else if (tolower((unsigned char)c) != 'h' || !begins_hollerith(r, at))
            located_add(&r->statement,
                        (char)(strchr("\t\f\x1a", c) ? ' ' : tolower((unsigned char)c)), at);
    }
}

static void scan_directive(reader *r, const char *line, size_t first)
{
    /* In fixed form, a mark straight after the sentinel continues the directive before. */
    const bool marked = r->is_fixed && first == SENTINEL_LENGTH && line[first] > ' ' &&
                        line[first] != '0' && !isalpha((unsigned char)line[first]);
    const size_t mark = first + strspn(line + first, " \t");
    size_t end = strcspn(line + first, "!") + first;

    if (!r->continues)
        end_statement(r);
    if (!marked && !r->directive_continues && line[mark] != '&')
        end_directive(r);
    r->is_xmp = line[first - 4] == '$';
    if (marked || line[mark] == '&' || line[first] == '0')
        first = mark + 1;
    if (r->is_fixed && end == 80 && isdigit((unsigned char)line[79]) && line[71] == ' ')
        end = 72; /* a card's number */
    r->directive_continues = false;
    for (size_t i = first; i < end; i++) {
        if (line[i] == '&')
            r->directive_continues = true;
        else
            located_add(&r->directive,
                        (char)(line[i] == '\t' ? ' ' : tolower((unsigned char)line[i])),
                        (position){r->at.file, r->at.line, (int)i + 1});
    }
}

static void scan_fixed_line(reader *r, const char *line)
{
    const size_t tab = strcspn(line, "\t"), length = strlen(line);
    const bool has_tab = tab < FIRST_COLUMN && tab < length;
    size_t first = has_tab ? tab + 1 : FIRST_COLUMN;
    const char mark = (char)(has_tab ? line[first] : length > 5 ? line[5] : ' ');
    const bool continues = has_tab ? mark >= '1' && mark <= '9' : mark != ' ' && mark != '0';
    const size_t field = has_tab ? tab : length < 5 ? length : 5;

    if (strchr("cCdD*!", line[0]) || (!continues && is_blank(line, true)) ||
        memchr(line, '!', field) ||
        (settings.fixed_line_length > 0 && strspn(line, " ") >= (size_t)settings.fixed_line_length))
        return;
    if (!continues) {
        end_statement(r);
        end_directive(r);
    }
    for (size_t i = 0; i < field; i++) {
        if (isdigit((unsigned char)line[i]) && !continues)
            r->label = 10 * r->label + line[i] - '0';
        else if (!strchr(" \f0123456789", line[i]))
            fail((position){r->at.file, r->at.line, (int)i + 1},
                 "columns 1 to 5 of fixed form hold only a label; for free form, name the file "
                 ".f90 or pass -ffree-form");
    }
    first += has_tab && continues;
    scan_statement(r, line, first,
                   settings.fixed_line_length
                       ? first + (size_t)settings.fixed_line_length - FIRST_COLUMN
                       : length);
}

static void scan_free_line(reader *r, const char *line)
{
    const size_t first = strspn(line, " \t");

    if (is_blank(line, true))
        return;
    end_directive(r);
    if (r->continues && line[first] != '&' && !r->quote)
        located_add(&r->statement, ' ', r->at);
    scan_statement(r, line, first + (r->continues && line[first] == '&'), strlen(line));
    if (!r->continues)
        end_statement(r);
}

void refuse_xmp_for_c(const char *line, position at)
{
    char word[5] = "";

    if (sscanf(line, " # pragma %4s", word) == 1 && same(word, "xmp"))
        fail(at, "this is XMP/C, which is not supported; hpfrt-fc takes XcalableMP for Fortran");
}

/* The preprocessor's `# 12 "file"`. */
static void follow_line_mark(reader *r, const char *line)
{
    char *rest = NULL;
    const long number = strtol(line + 1, &rest, 10);
    const char *name = strchr(rest, '"'), *end = strrchr(rest, '"');

    refuse_xmp_for_c(line, r->at);
    if (rest == line + 1)
        fail(r->at, "this needs the preprocessor; name the file .F or .F90, or pass -cpp");
    r->at.line = number >= 0 && number < MOST_SOURCE_BYTES ? (int)number - 1 : 0;
    if (end == name)
        return;
    const char *path = copy_text(name + 1, (size_t)(end - name - 1));
    source_file *file = table_find(&r->marked_files, path);
    if (!file && !(file = load_file(path)))
        file = file_of_text(path, "", 0);
    table_set(&r->marked_files, path, file);
    r->at.file = file;
}

static size_t sentinel_end(const reader *r, const char *line)
{
    const size_t first = strspn(line, " \t");
    const bool opens =
        line[first] == '!' || (r->is_fixed && first == 0 && line[0] && strchr("cC*", line[0]));

    if (opens && (strncasecmp(line + first + 1, "hpf$", 4) == 0 ||
                  strncasecmp(line + first + 1, "hpfj", 4) == 0 ||
                  strncasecmp(line + first + 1, "$xmp", 4) == 0))
        return first + SENTINEL_LENGTH;
    return 0;
}

static void read_file(reader *r)
{
    r->at = (position){r->opened, 0, 1};
    FOR_EACH(const char, line, r->opened->lines) {
        r->at.line++;
        *r->bytes_read += strlen(line) + 1;
        if (*r->bytes_read > MOST_SOURCE_BYTES)
            fail(r->at, "with what it includes, the source passes the limit of %d MiB",
                 MOST_SOURCE_BYTES >> 20);
        const size_t sentinel = sentinel_end(r, line);
        if (line[0] == '#')
            follow_line_mark(r, line);
        else if (sentinel > 0)
            scan_directive(r, line, sentinel);
        else if (r->is_fixed)
            scan_fixed_line(r, line);
        else
            scan_free_line(r, line);
    }
    end_statement(r);
    end_directive(r);
}

void read_source(const source_file *file, bool is_fixed, list *lines)
{
    read_file(&(reader){
        .lines = lines, .is_fixed = is_fixed, .bytes_read = &(size_t){0}, .opened = file});
}
