/* Reading a template, and filling it in. */
#include "template/template.h"

#include <ctype.h>
#include <stdlib.h>

enum { MOST_LINES = 1000, LONGEST_LINE = 4000 };

nest_template directive_set;

static const char *const placeholders[PLACEHOLDERS] = {
    "{depth}",     "{depth-1}", "{indices}", "{private}",   "{reductions}", "{arrays}",
    "{addresses}", "{read}",    "{changed}", "{on_device}", "{gpu}"};

typedef enum { OPTIONS, THREADS, NEST, SHALLOW, ROUTINE, DEVICE, STACK, SECTIONS } section;

static const char *const headings[SECTIONS] = {"[options]", "[threads]", "[nest]", "[nestN]",
                                               "[routine]", "[device]",  "[stack]"};

typedef struct {
    position at, heading[SECTIONS];
    section in;
    list *lines; /* of a nest: where the next one goes */
} reader;

const char *name_of_placeholder(placeholder which)
{
    return placeholders[which];
}

/* Headings and placeholders may have blanks and capitals. */
static const char *squeezed(const char *first, size_t length)
{
    text word = {0};

    for (const char *c = first; c < first + length; c++)
        if (!isspace((unsigned char)*c))
            text_add(&word, "%c", tolower((unsigned char)*c));
    return text_of(&word);
}

static int position_among(const char *word, const char *const words[], int count)
{
    int n = 0;

    while (n < count && !same(word, words[n]))
        n++;
    return n;
}

/* Blanks within parentheses, or before them, do not end a clause. */
static size_t clause_length(const char *at)
{
    size_t length = 0;

    for (int depth = 0; at[length]; length++) {
        if (depth <= 0 && isblank((unsigned char)at[length]) &&
            at[length + strspn(at + length, " \t")] != '(')
            break;
        depth += (at[length] == '(') - (at[length] == ')');
    }
    return length;
}

/* A clause is left out if a list in it is empty, which must not take another list with it. */
static void check_clauses(const reader *r, const char *line)
{
    for (const char *at = line; *at; at += strspn(at, " \t")) {
        const char *clause = copy_text(at, clause_length(at));
        int lists = 0;
        for (int which = FILL_PRIVATE; which <= FILL_CHANGED; which++)
            lists += strstr(clause, placeholders[which]) != NULL;
        if (lists > 1)
            fail(r->at, "either list in %.80s may be empty, so give each its own clause", clause);
        at += strlen(clause);
    }
}

/* The line with its placeholders in their one spelling. */
static const char *checked_line(reader *r, const char *line)
{
    const char *whole = r->at.file->lines.item[r->at.line - 1];
    text result = {0};

    for (const char *open; (open = strpbrk(line, "{}")); line = strchr(open, '}') + 1) {
        const size_t length = strcspn(open, "}") + (strchr(open, '}') != NULL);
        const char *name = squeezed(open, length);
        const int which = position_among(name, placeholders, PLACEHOLDERS);
        const position at = {r->at.file, r->at.line, (int)(open - whole) + 1};
        if (is_among(name, "{loops} {outerloops} {innerloop}"))
            fail(at, "%.*s needs a line of its own, under [nest] or [nest N]", (int)length, open);
        if (which == PLACEHOLDERS)
            fail(at, "expected {depth}, {depth-1}, {indices}, {private}, {reductions}, {arrays}, "
                     "{addresses}, {read}, {changed}, {on_device} or {gpu}");
        if (r->in == DEVICE ? which < FILL_ON_DEVICE : r->in == ROUTINE || which == FILL_GPU)
            fail(at, "%s has no value in this section", name);
        if (r->in == NEST || r->in == SHALLOW)
            directive_set.form[r->in == SHALLOW].has[which] = true;
        text_add(&result, "%.*s%s", (int)(open - line), line, name);
    }
    text_add(&result, "%s", line);
    check_clauses(r, result.data);
    return result.data;
}

static void read_nest_line(reader *r, const char *line, const char *word)
{
    nest_form *form = &directive_set.form[r->in == SHALLOW];
    const bool is_inner = same(word, "{innerloop}");

    if (!is_inner && !is_among(word, "{loops} {outerloops}")) {
        list_add(r->lines, checked_line(r, line));
        return;
    }
    if (r->lines != (is_inner ? &form->innermost : &form->before))
        fail(r->at, "a nest has {loops} once, or else {outer loops} and then {inner loop}");
    r->lines = same(word, "{outerloops}") ? &form->innermost : &form->after;
    form->is_given = r->lines == &form->after;
}

static void read_options(const reader *r, const char *line)
{
    if (strpbrk(line, "'\""))
        fail(r->at, "options are words with blanks between them, and take no quotes");
    for (line += strspn(line, " \t"); *line && *line != '#'; line += strspn(line, " \t")) {
        list_add(&directive_set.options, copy_text(line, strcspn(line, " \t")));
        line += strcspn(line, " \t");
    }
}

static void read_stack(const reader *r, const char *word)
{
    char *end = NULL;
    const long bytes = strtol(word, &end, 10);

    if (*end || bytes < 0 || bytes > MOST_STACK_BYTES)
        fail(r->at, "expected a number of bytes from 0 to %d", MOST_STACK_BYTES);
    directive_set.stack_bytes = (int)bytes;
}

static void begin_section(reader *r, const char *word)
{
    const bool has_depth =
        strncmp(word, "[nest", 5) == 0 && word[5] >= '1' && word[5] <= '9' && same(word + 6, "]");

    r->in = has_depth ? SHALLOW : (section)position_among(word, headings, SECTIONS);
    if (has_depth)
        directive_set.shallow_depth = word[5] - '0';
    if (r->in == SECTIONS)
        fail(
            r->at,
            "expected [options], [threads], [nest], [nest N], [routine], [device] or [stack]; N is "
            "from 1 to 9");
    if (r->heading[r->in].file)
        fail(r->at, "this section began on line %d already", r->heading[r->in].line);
    r->heading[r->in] = r->at;
    r->lines = &directive_set.form[r->in == SHALLOW].before;
}

static void read_line(reader *r, const char *line)
{
    const char *word = squeezed(line, strcspn(line, "#"));

    if (word[0] == '\0')
        return;
    /* The compiler would take a directive with a no-break space in it for a comment. */
    for (const char *c = line; *c && *c != '#'; c++)
        if (!isprint((unsigned char)*c) && *c != '\t')
            fail(r->at,
                 "this line has a character that is not plain ASCII, such as a no-break space");
    if (word[0] == '[')
        begin_section(r, word);
    else if (r->in == OPTIONS)
        read_options(r, line);
    else if (r->in == THREADS && is_among(word, "own library"))
        directive_set.has_own_threads = same(word, "own");
    else if (r->in == THREADS)
        fail(r->at, "expected own or library");
    else if (r->in == STACK)
        read_stack(r, word);
    else if (r->in == NEST || r->in == SHALLOW)
        read_nest_line(r, line, word);
    else if (r->in != SECTIONS)
        list_add(r->in == ROUTINE ? &directive_set.routine : &directive_set.device,
                 checked_line(r, line));
    else
        fail(r->at, "expected a heading such as [nest], or a comment after #");
}

static void check_form(const reader *r, section which)
{
    const nest_form *form = &directive_set.form[which == SHALLOW];
    const position at = r->heading[which];

    if (!at.file)
        return;
    if (!form->is_given)
        fail(at, "this section needs a line with {loops}, or {outer loops} and {inner loop}");
    if (form->has[FILL_OUTER_DEPTH] && (which == SHALLOW || !r->heading[SHALLOW].file))
        fail(at, "{depth-1} would be 0 for a single loop; give [nest 1] without it");
    if (is_device_set() && form->has[FILL_ARRAYS] == form->has[FILL_ADDRESSES])
        fail(at, "with [device], a nest needs either {arrays} or {addresses}, which are the GPU's");
    if (is_device_set() && !form->has[FILL_ON_DEVICE])
        fail(at, "with [device], a nest needs {on_device}, as there may be no GPU");
    if (!is_device_set() && form->has[FILL_ON_DEVICE])
        fail(at, "{on_device} needs the section [device]");
}

void read_template(const source_file *source)
{
    reader r = {.at = {source, 0, 1}, .in = SECTIONS};

    directive_set = (nest_template){.source = source, .stack_bytes = MOST_STACK_BYTES};
    FOR_EACH(const char, line, source->lines) {
        r.at.line++;
        if (line_at == MOST_LINES || strlen(line) > LONGEST_LINE)
            fail(r.at, "a template may have %d lines of %d characters", MOST_LINES, LONGEST_LINE);
        read_line(&r, line + strspn(line, " \t"));
    }
    if (!r.heading[NEST].file)
        fail((position){.file = source}, "the template has no section [nest]");
    check_form(&r, NEST);
    check_form(&r, SHALLOW);
}

void load_template(const char *name)
{
    const char *built_in = built_in_template(name);
    const source_file *source =
        built_in ? file_of_text(name, built_in, strlen(built_in)) : load_file(name);

    if (!source)
        fail((position){0},
             "--nest takes serial, openmp, openacc, target or a file; cannot read %s", name);
    read_template(source);
}

static void add_clause(text *to, const char *clause, const list values[], int reduction)
{
    for (const char *open; (open = strchr(clause, '{')); clause = strchr(open, '}') + 1) {
        const int which =
            position_among(copy_text(open, strcspn(open, "}") + 1), placeholders, PLACEHOLDERS);
        text_append(to, clause, (size_t)(open - clause));
        FOR_EACH(const char, value, values[which])
            if (which != FILL_REDUCTIONS || value_at == reduction)
                text_add(to, "%s%s", value_at > 0 && which != FILL_REDUCTIONS ? ", " : "", value);
    }
    text_add(to, "%s ", clause);
}

const char *filled(const list *lines, const list values[PLACEHOLDERS])
{
    text result = {0};

    FOR_EACH(const char, line, *lines) {
        for (const char *at = line; *at; at += strspn(at, " \t")) {
            const char *clause = copy_text(at, clause_length(at));
            int copies =
                strstr(clause, placeholders[FILL_REDUCTIONS]) ? values[FILL_REDUCTIONS].count : 1;
            for (int which = 0; which < PLACEHOLDERS; which++)
                if (values[which].count == 0 && strstr(clause, placeholders[which]))
                    copies = 0;
            for (int copy = 0; copy < copies; copy++)
                add_clause(&result, clause, values, copy);
            at += strlen(clause);
        }
        text_add(&result, "\n");
    }
    return text_of(&result);
}
