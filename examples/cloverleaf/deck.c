/* The keywords of a deck, their values, and the checks on them. */
#include "deck.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INTEGER_WIDTH = 7, REAL_WIDTH = 27 };
#define DIGITS "0123456789"

typedef enum { ANY, NOT_NEGATIVE, POSITIVE } value_range;

/* A keyword with neither target is a switch. Tables end with an empty entry. */
typedef struct {
    const char *name;
    double *real;
    int *integer;
    value_range range;
    int line; /* where it last stood, or 0 */
} deck_keyword;

typedef struct {
    deck_words words;
    int next;
    bool skipping; /* the word before was unknown or a switch, so a number here may be its value */
} deck_parser;

static bool has_more(const deck_parser *parser)
{
    return parser->next < parser->words.count && !parser->words.error[0];
}

static deck_word value_of(deck_parser *parser, deck_word keyword)
{
    if (words_require(&parser->words, parser->next < parser->words.count, keyword.line,
                      "%s has no value", keyword.text))
        return parser->words.list[parser->next++];
    return (deck_word){.text = "", .line = keyword.line};
}

static const char *past_sign(const char *text)
{
    return text + (*text == '+' || *text == '-');
}

static bool is_integer(const char *text)
{
    text = past_sign(text);
    return *text && !text[strspn(text, DIGITS)];
}

/* Fortran marks an exponent with e, d or q, or by its sign alone. */
static bool parse_real(const char *text, double *value)
{
    const char *mantissa = past_sign(text), *end = mantissa + strspn(mantissa, DIGITS ".");
    const char *exponent = *end ? end + (strchr("edq", *end) != NULL) : "0";
    char plain[REAL_WIDTH + 3], *rest;

    if (strlen(text) > REAL_WIDTH || !is_integer(exponent))
        return false;
    snprintf(plain, sizeof plain, "%.*se%s", (int)(end - text), text, exponent);
    *value = strtod(plain, &rest);
    return !*rest && isfinite(*value);
}

static int read_integer(deck_parser *parser, deck_word keyword)
{
    const deck_word word = value_of(parser, keyword);
    char head[INTEGER_WIDTH + 1] = "";

    strncat(head, word.text, INTEGER_WIDTH);
    if (words_require(&parser->words, is_integer(word.text), word.line,
                      "%s needs an integer, not '%s'", keyword.text, word.text) &&
        strlen(word.text) > INTEGER_WIDTH)
        words_warn(&parser->words, word.line, "an integer has at most %d characters, so %s is %s",
                   INTEGER_WIDTH, keyword.text, head);
    return (int)strtol(head, NULL, 10);
}

static void skip(deck_parser *parser, deck_word word, const char *place)
{
    double number;

    if (parse_real(word.text, &number))
        words_require(&parser->words, parser->skipping, word.line,
                      "the number %s belongs to no keyword (a comma separates words)", word.text);
    else if (word.text[0] == '#')
        words_warn(&parser->words, word.line,
                   "'#' begins no comment, so this line is read; use '!'");
    else
        words_warn(&parser->words, word.line, "'%s' is no keyword%s and is skipped", word.text,
                   place);
    parser->skipping = true;
}

static deck_keyword *find(deck_keyword table[], const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table;
}

static void take(deck_parser *parser, deck_keyword table[], deck_word word, const char *place)
{
    deck_keyword *keyword = find(table, word.text);
    double value = 0;

    if (!keyword->name) {
        skip(parser, word, place);
        return;
    }
    parser->skipping = !keyword->integer && !keyword->real;
    keyword->line = word.line;
    if (keyword->integer)
        value = *keyword->integer = read_integer(parser, word);
    if (keyword->real) {
        const deck_word number = value_of(parser, word);
        words_require(&parser->words, parse_real(number.text, &value), number.line,
                      "%s needs a finite number of at most %d characters, not '%s'", word.text,
                      REAL_WIDTH, number.text);
        *keyword->real = value;
    }
    words_require(&parser->words, keyword->range != POSITIVE || value > 0, word.line,
                  "%s must be positive, not %g", word.text, value);
    words_require(&parser->words, keyword->range != NOT_NEGATIVE || value >= 0, word.line,
                  "%s must be 0 or more, not %g", word.text, value);
}

static state_geometry read_geometry(deck_parser *parser, deck_word keyword)
{
    static const char *const names[] = {
        [RECTANGLE] = "rectangle", [CIRCLE] = "circle", [POINT] = "point"};
    const deck_word word = value_of(parser, keyword);

    for (state_geometry geometry = RECTANGLE; geometry <= POINT; geometry++)
        if (strcmp(word.text, names[geometry]) == 0)
            return geometry;
    words_require(&parser->words, false, word.line,
                  "geometry is rectangle, circle or point, not '%s'", word.text);
    return EVERYWHERE;
}

static void read_state_line(deck_parser *parser, gas_state *state, int number)
{
    static const char *const needs[][6] = {
        [EVERYWHERE] = {"density"},
        [RECTANGLE] = {"density", "xmin", "xmax", "ymin", "ymax"},
        [CIRCLE] = {"density", "xmin", "ymin", "radius"},
        [POINT] = {"density", "xmin", "ymin"}};
    deck_keyword table[] = {{"density", .real = &state->density, .range = POSITIVE},
                            {"energy", .real = &state->energy, .range = NOT_NEGATIVE},
                            {"xvel", .real = &state->xvel},
                            {"yvel", .real = &state->yvel},
                            {"xmin", .real = &state->xmin},
                            {"xmax", .real = &state->xmax},
                            {"ymin", .real = &state->ymin},
                            {"ymax", .real = &state->ymax},
                            {"radius", .real = &state->radius, .range = NOT_NEGATIVE},
                            {0}};

    while (has_more(parser) && !parser->words.list[parser->next].starts_line) {
        const deck_word word = parser->words.list[parser->next++];
        if (strcmp(word.text, "geometry") == 0)
            state->geometry = read_geometry(parser, word);
        else
            take(parser, table, word, " of a state");
    }
    if (number == 1)
        state->geometry = EVERYWHERE;
    words_require(&parser->words, number == 1 || state->geometry != EVERYWHERE, state->line,
                  "state %d has no geometry", number);
    for (const char *const *name = needs[state->geometry]; *name; name++)
        words_require(&parser->words, find(table, *name)->line, state->line, "state %d has no %s",
                      number, *name);
}

static void read_state(deck_parser *parser, input_deck *deck, deck_word keyword)
{
    const int number = read_integer(parser, keyword);

    if (!words_require(&parser->words, number >= 1 && number <= MOST_STATES, keyword.line,
                       "states are numbered from 1 to %d, not %d", MOST_STATES, number))
        return;
    gas_state *state = &deck->state[number - 1];
    words_require(&parser->words, !state->line, keyword.line,
                  "state %d was already defined on line %d", number, state->line);
    state->line = keyword.line;
    if (number > deck->states)
        deck->states = number;
    read_state_line(parser, state, number);
}

static void check_extent(deck_words *words, const deck_keyword *min, const deck_keyword *max)
{
    const double extent = *max->real - *min->real;

    words_require(words, extent > 0 && isfinite(extent), max->line ? max->line : min->line,
                  "%s (%g) must be above %s (%g)", max->name, *max->real, min->name, *min->real);
}

static void check_whole(deck_words *words, deck_keyword table[], input_deck *deck)
{
    const deck_keyword *visit = find(table, "visit_frequency");

    words_require(words, deck->states > 0, 0, "the *clover block defines no state");
    for (int i = 0; i < deck->states; i++)
        words_require(words, deck->state[i].line, deck->state[deck->states - 1].line,
                      "there is a state %d but no state %d", deck->states, i + 1);
    check_extent(words, find(table, "xmin"), find(table, "xmax"));
    check_extent(words, find(table, "ymin"), find(table, "ymax"));
    if (deck->test_problem < 0 || deck->test_problem > TEST_PROBLEMS) {
        words_warn(words, find(table, "test_problem")->line,
                   "test_problem %d is not one of 1 to %d, so the result is not checked",
                   deck->test_problem, TEST_PROBLEMS);
        deck->test_problem = 0;
    }
    if (*visit->integer)
        words_warn(words, visit->line, "visit_frequency is skipped: no VTK files are written");
}

void deck_read(const char *path, input_deck *deck)
{
    deck_parser parser = {.words.path = path};
    int visit_frequency = 0, tiles = 0;
    deck_keyword table[] = {
        {"x_cells", .integer = &deck->x_cells, .range = POSITIVE},
        {"y_cells", .integer = &deck->y_cells, .range = POSITIVE},
        {"xmin", .real = &deck->xmin},
        {"xmax", .real = &deck->xmax},
        {"ymin", .real = &deck->ymin},
        {"ymax", .real = &deck->ymax},
        {"initial_timestep", .real = &deck->initial_timestep, .range = POSITIVE},
        {"max_timestep", .real = &deck->max_timestep, .range = POSITIVE},
        {"timestep_rise", .real = &deck->timestep_rise, .range = POSITIVE},
        {"end_time", .real = &deck->end_time},
        {"end_step", .integer = &deck->end_step},
        {"summary_frequency", .integer = &deck->summary_frequency, .range = NOT_NEGATIVE},
        {"test_problem", .integer = &deck->test_problem},
        {"visit_frequency", .integer = &visit_frequency},
        /* These tune the original program and change no result. */
        {"tiles_per_chunk", .integer = &tiles},
        {"tiles_per_problem", .integer = &tiles},
        {.name = "profiler_on"},
        {.name = "use_fortran_kernels"},
        {.name = "use_c_kernels"},
        {.name = "use_oa_kernels"},
        {.name = "use_cuda_kernels"},
        {.name = "use_vector_loops"},
        {0}};

    *deck = (input_deck){.x_cells = 10,
                         .y_cells = 10,
                         .xmax = 100,
                         .ymax = 100,
                         .initial_timestep = 0.1,
                         .max_timestep = 1,
                         .timestep_rise = 1.5,
                         .end_time = 10,
                         .end_step = 640000,
                         .summary_frequency = 10};
    words_read(&parser.words);
    while (has_more(&parser)) {
        const deck_word word = parser.words.list[parser.next++];
        if (strcmp(word.text, "state") == 0)
            read_state(&parser, deck, word);
        else
            take(&parser, table, word, "");
    }
    check_whole(&parser.words, table, deck);
    memcpy(deck->error, parser.words.error, sizeof deck->error);
    words_free(&parser.words);
}
