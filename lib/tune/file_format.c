/* Tuning results as lines of text, written and parsed. */
#include "tune/file_format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { FORMAT_VERSION = 1, KEY_DIGITS = 16, MOST_WORDS = 5, LONGEST_LINE = 160 };

static const char MAGIC[] = "hpfrt-tuning", RULE[] = "rule";
static const char UTF_8[] = "\xef\xbb\xbf", UTF_16_LE[] = "\xff\xfe", UTF_16_BE[] = "\xfe\xff";

/* A knob's value is the position of one of its words, or without words a number up to `most`. */
typedef struct {
    const char *name;
    const char *word[MOST_WORDS];
    int most;
} knob_spelling;

static const struct {
    const char *name;
    knob_spelling knob[HPFI_KNOBS];
} KINDS[] = {[HPFI_TUNED_PLAN] =
                 {"plan",
                  {{"route", {RULE, "direct", "mailbox"}, 0},
                   {"messages", {RULE, "merged", "pipelined", "merged-cut", "pipelined-cut"}, 0},
                   {"threads", {RULE, "one", "many"}, 0}}},
             [HPFI_TUNED_SEQUENCE] = {
                 "sequence",
                 {{"cache", {RULE}, 1 << 30}, {"steps", {RULE}, 256}, {"cells", {RULE}, 1 << 30}}}};

typedef struct {
    const char *at, *end;
} span;

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static bool skip_blanks(span *text)
{
    while (text->at < text->end && is_blank(*text->at))
        text->at++;
    return text->at < text->end;
}

/* A line ends with LF, CR or both. */
static span take_any_line(span *text)
{
    span line = {text->at, text->at};

    while (line.end < text->end && *line.end != '\n' && *line.end != '\r')
        line.end++;
    text->at = line.end + (line.end < text->end && *line.end == '\r');
    text->at += text->at < text->end && *text->at == '\n';
    return line;
}

/* The next line that holds more than a comment, less that comment; false at the end. */
static bool take_line(span *text, span *line, int *number)
{
    while (text->at < text->end) {
        *line = take_any_line(text);
        ++*number;
        const char *comment = memchr(line->at, '#', (size_t)(line->end - line->at));
        line->end = comment ? comment : line->end;
        if (skip_blanks(line))
            return true;
    }
    *line = *text;
    return false;
}

/* Up to a blank or an equals sign. */
static span take_word(span *line)
{
    skip_blanks(line);
    span word = {line->at, line->at};
    while (word.end < line->end && !is_blank(*word.end) && *word.end != '=')
        word.end++;
    line->at = word.end;
    return word;
}

static bool is(span word, const char *text)
{
    /* Not by the locale's idea of case. */
    for (; word.at < word.end && *text; word.at++, text++)
        if (*word.at != *text &&
            !(*word.at >= 'A' && *word.at <= 'Z' && *word.at - 'A' + 'a' == *text))
            return false;
    return word.at == word.end && !*text;
}

/* From 0 to `most`, or -1. */
static int64_t number_in(span word, int64_t most)
{
    int64_t value = word.at < word.end ? 0 : -1;

    for (; word.at < word.end; word.at++) {
        const int digit = *word.at - '0';
        if (digit < 0 || digit > 9 || digit > most || value > (most - digit) / 10)
            return -1;
        value = 10 * value + digit;
    }
    return value;
}

static bool read_key(span word, uint64_t *key)
{
    char digits[KEY_DIGITS + 1] = "";

    if (word.end - word.at != KEY_DIGITS)
        return false;
    memcpy(digits, word.at, KEY_DIGITS);
    *key = strtoull(digits, NULL, 16);
    return strspn(digits, "0123456789abcdefABCDEF") == KEY_DIGITS;
}

/* What follows `name=`; empty if the line goes on otherwise. */
static span take_value(span *line, const char *name)
{
    if (!is(take_word(line), name) || !skip_blanks(line) || *line->at++ != '=')
        return (span){line->end, line->end};
    return take_word(line);
}

static int knob_value(span word, const knob_spelling *knob)
{
    for (int w = 0; w < MOST_WORDS && knob->word[w]; w++)
        if (is(word, knob->word[w]))
            return w;
    const int64_t number = number_in(word, knob->most);
    return number > 0 ? (int)number : -1;
}

static hpf_status lacks(int line, const char *what)
{
    return HPFI_FAIL(HPF_ERR_IO, "it is damaged: line %d has no valid %s", line, what);
}

static hpf_status read_result(span line, int number, hpfi_result *result)
{
    const span kind = take_word(&line);

    result->kind = is(kind, KINDS[HPFI_TUNED_PLAN].name) ? HPFI_TUNED_PLAN : HPFI_TUNED_SEQUENCE;
    if (!is(kind, KINDS[result->kind].name))
        return lacks(number, "first word");
    if (!read_key(take_word(&line), &result->key))
        return lacks(number, "key");
    if ((result->ranks = number_in(take_value(&line, "ranks"), INT32_MAX)) < 1)
        return lacks(number, "ranks");
    if ((result->bytes = number_in(take_value(&line, "bytes"), INT64_MAX)) < 0)
        return lacks(number, "bytes");
    for (int k = 0; k < HPFI_KNOBS; k++) {
        const knob_spelling *knob = &KINDS[result->kind].knob[k];
        if ((result->choice.knob[k] = knob_value(take_value(&line, knob->name), knob)) < 0)
            return lacks(number, knob->name);
    }
    return skip_blanks(&line) ? lacks(number, "ending") : HPF_SUCCESS;
}

static hpf_status read_heading(span line)
{
    const bool named = is(take_word(&line), MAGIC);
    const int64_t version = number_in(take_word(&line), INT32_MAX);

    if (named && version > FORMAT_VERSION)
        return HPFI_FAIL(HPF_ERR_IO, "it has format %" PRId64 ", and this release reads up to %d",
                         version, FORMAT_VERSION);
    if (!named || version != FORMAT_VERSION || skip_blanks(&line))
        return HPFI_FAIL(HPF_ERR_IO, "it is not a tuning file");
    return HPF_SUCCESS;
}

static bool is_only(span line, const char *word)
{
    return is(take_word(&line), word) && !skip_blanks(&line);
}

static hpf_status read_body(span text, int number, hpfi_tuning *tuning)
{
    span line;

    if (take_line(&text, &line, &number)) {
        if (is(take_word(&line), "machine"))
            hpfi_machine_append(tuning->machine, line.at, (size_t)(line.end - line.at));
        if (!*tuning->machine)
            return lacks(number, "machine");
    }
    while (take_line(&text, &line, &number)) {
        hpfi_result result = {0};
        if (is_only(line, "end"))
            return take_line(&text, &line, &number)
                       ? HPFI_FAIL(HPF_ERR_IO, "it is damaged: line %d follows the end", number)
                       : HPF_SUCCESS;
        if (tuning->results.count == HPFI_MOST_RESULTS)
            return HPFI_FAIL(HPF_ERR_LIMIT, "it exceeds the limit of %d results",
                             HPFI_MOST_RESULTS);
        HPFI_PASS(read_result(line, number, &result));
        HPFI_PASS(HPFI_PUSH(&tuning->results, &result));
    }
    return HPFI_FAIL(HPF_ERR_IO, "it is damaged: it stops before the line 'end'");
}

static hpf_status read_text(span text, bool too_long, hpfi_tuning *tuning)
{
    span line = text;
    int number = 0;

    tuning->replaceable = !too_long && !skip_blanks(&line);
    if (tuning->replaceable)
        return HPF_SUCCESS;
    take_line(&text, &line, &number);
    HPFI_PASS(read_heading(line));
    tuning->replaceable = true;
    if (too_long)
        return HPFI_FAIL(HPF_ERR_LIMIT, "it exceeds the limit of %d bytes", HPFI_TUNING_BYTES);
    const hpf_status status = read_body(text, number, tuning);
    if (status != HPF_SUCCESS)
        hpfi_vector_free(&tuning->results);
    return status;
}

/* `low` is the place of a unit's low byte. Only comments have a use for more than ASCII. */
static hpf_status read_utf_16(span text, size_t low, bool too_long, hpfi_tuning *tuning)
{
    const size_t units = (size_t)(text.end - text.at) / 2;
    char *narrow = NULL;

    HPFI_PASS(HPFI_ALLOC(narrow, units + 1));
    for (size_t u = 0; u < units; u++)
        narrow[u] = (char)(text.at[2 * u + 1 - low] ? '?' : text.at[2 * u + low]);
    const hpf_status status = read_text((span){narrow, narrow + units}, too_long, tuning);
    free(narrow);
    return status;
}

static bool skip_mark(span *text, const char *mark)
{
    const size_t length = strlen(mark);
    const bool found =
        (size_t)(text->end - text->at) >= length && memcmp(text->at, mark, length) == 0;

    text->at += found ? length : 0;
    return found;
}

hpf_status hpfi_tuning_parse(const char *bytes, size_t length, hpfi_tuning *tuning)
{
    const bool too_long = length > HPFI_TUNING_BYTES;

    *tuning = (hpfi_tuning){.replaceable = length == 0};
    if (length == 0)
        return HPF_SUCCESS;
    span text = {bytes, bytes + (too_long ? HPFI_TUNING_BYTES : length)};
    if (skip_mark(&text, UTF_16_LE))
        return read_utf_16(text, 0, too_long, tuning);
    if (skip_mark(&text, UTF_16_BE))
        return read_utf_16(text, 1, too_long, tuning);
    skip_mark(&text, UTF_8);
    return read_text(text, too_long, tuning);
}

static char *print_result(char *at, const hpfi_result *result)
{
    at += sprintf(at, "%s %016" PRIx64 " ranks=%" PRId64 " bytes=%" PRId64,
                  KINDS[result->kind].name, result->key, result->ranks, result->bytes);
    for (int k = 0; k < HPFI_KNOBS; k++) {
        const knob_spelling *knob = &KINDS[result->kind].knob[k];
        const int value = result->choice.knob[k];
        at += knob->most && value != HPFI_BY_RULE
                  ? sprintf(at, " %s=%d", knob->name, value)
                  : sprintf(at, " %s=%s", knob->name, knob->word[value]);
    }
    return stpcpy(at, "\n");
}

hpf_status hpfi_tuning_print(const hpfi_tuning *tuning, char **bytes, size_t *length)
{
    const hpfi_result *all = tuning->results.items;
    const size_t end = tuning->results.count;
    const size_t first = end > HPFI_MOST_RESULTS ? end - HPFI_MOST_RESULTS : 0;

    HPFI_PASS(HPFI_ALLOC(*bytes, HPFI_MACHINE_SIZE + (1 + end - first) * LONGEST_LINE));
    char *at =
        *bytes + sprintf(*bytes, "%s %d\nmachine %s\n", MAGIC, FORMAT_VERSION, tuning->machine);
    for (size_t r = first; r < end; r++)
        at = print_result(at, &all[r]);
    *length = (size_t)(stpcpy(at, "end\n") - *bytes);
    return HPF_SUCCESS;
}

void hpfi_machine_append(char machine[HPFI_MACHINE_SIZE], const char *words, size_t length)
{
    size_t used = strlen(machine);
    bool apart = true;

    for (size_t i = 0; i < length; i++) {
        const bool shown = words[i] > ' ' && words[i] <= '~' && words[i] != '#';
        const bool spaced = apart && used > 0;
        if (shown && used + spaced + 1 >= HPFI_MACHINE_SIZE)
            break;
        if (shown && spaced)
            machine[used++] = ' ';
        if (shown)
            machine[used++] = words[i];
        apart = !shown;
    }
    machine[used] = '\0';
}
