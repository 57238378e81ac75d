/* Cutting a deck into words: comments, blocks and joined lines. */
#include "words.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 1 << 20, COLUMNS = 100, MOST_BLOCKS = 32 };

typedef struct {
    const char *open[MOST_BLOCKS], *selected[MOST_BLOCKS];
    int depth, selections;
    int clover_depth; /* of the first *clover block, 0 until it opens */
    bool finished;    /* that block has closed */
} deck_blocks;

bool words_require(deck_words *words, bool holds, int line, const char *format, ...)
{
    char cause[MESSAGE_SIZE / 2], place[32] = "";
    va_list arguments;

    if (holds || words->error[0])
        return holds;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line > 0)
        snprintf(place, sizeof place, ", line %d", line);
    snprintf(words->error, sizeof words->error, "%.200s%s: %s", words->path, place, cause);
    return false;
}

void words_warn(const deck_words *words, int line, const char *format, ...)
{
    va_list arguments;

    fprintf(stderr, "%s, line %d: warning: ", words->path, line);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

static size_t load(deck_words *words)
{
    FILE *file = fopen(words->path, "rb");

    if (!words_require(words, file, 0, "%s", strerror(errno)) || !file)
        return 0;
    const size_t size = fread(words->text, 1, MOST_BYTES + 1, file);
    words_require(words, !ferror(file), 0, "%s", strerror(errno));
    fclose(file);
    words_require(words, size <= MOST_BYTES, 0, "a deck may hold at most %d bytes", MOST_BYTES);
    words_require(words, strspn(words->text, "\xff\xfe") < 2, 0,
                  "this is UTF-16; save it as ASCII or UTF-8");
    for (size_t i = 0; i < size; i++)
        if (!words->text[i])
            words->text[i] = ' ';
    return words->error[0] ? 0 : size;
}

/* Leave only lower-case words and spaces. */
static void clean(deck_words *words, char *text, int line, bool in_use)
{
    text[strcspn(text, "!;")] = '\0';
    /* As blanks, these would turn a negative number into a positive one. */
    words_require(words, !in_use || !(strstr(text, "\u2212") || strstr(text, "\u2013")), line,
                  "write a minus sign as the plain character '-'");
    /* Bytes outside ASCII that follow each other take one column, as a no-break space appears to.
     */
    char *kept = text;
    for (int c, before = 0, at = 0; (c = (unsigned char)text[at]); before = c, at++)
        if (isascii(c) || isascii(before))
            *kept++ = (char)(isgraph(c) && c != '=' && c != ',' ? tolower(c) : ' ');
    *kept = '\0';
    if (strlen(text) <= COLUMNS)
        return;
    const char *excess = text + COLUMNS + strspn(text + COLUMNS, " ");
    if (in_use && *excess &&
        words_require(words, text[COLUMNS - 1] == ' ' || text[COLUMNS] == ' ', line,
                      "a line ends at column %d, here inside a word; continue it with ' \\'",
                      COLUMNS))
        words_warn(words, line, "'%.40s' lies past column %d and is skipped", excess, COLUMNS);
    text[COLUMNS] = '\0';
}

static void select_blocks(deck_words *words, deck_blocks *blocks, char *names, int line)
{
    char *rest;

    for (char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
        if (words_require(words, blocks->selections < MOST_BLOCKS, line,
                          "at most %d blocks may be selected", MOST_BLOCKS))
            blocks->selected[blocks->selections++] = name;
}

static void take_marker(deck_words *words, deck_blocks *blocks, char *marker, int line)
{
    if (strncmp(marker, "select:", strlen("select:")) == 0) {
        select_blocks(words, blocks, marker + strlen("select:"), line);
        return;
    }
    marker[strcspn(marker, " ")] = '\0';
    const bool closes = strncmp(marker, "end", strlen("end")) == 0;
    const char *name = closes ? marker + strlen("end") : marker;

    for (int i = 0; i < blocks->selections; i++)
        if (strcmp(name, blocks->selected[i]) == 0)
            return;
    if (closes) {
        const char *innermost = blocks->depth > 0 ? blocks->open[blocks->depth - 1] : NULL;
        if (!innermost)
            words_require(words, false, line, "*%s closes nothing", marker);
        else if (words_require(words, strcmp(name, innermost) == 0, line, "*%s does not close *%s",
                               marker, innermost))
            blocks->finished = blocks->depth-- == blocks->clover_depth;
    } else if (words_require(words, blocks->depth < MOST_BLOCKS, line,
                             "blocks nest at most %d deep", MOST_BLOCKS)) {
        blocks->open[blocks->depth++] = name;
        if (!blocks->clover_depth && strcmp(name, "clover") == 0)
            blocks->clover_depth = blocks->depth;
    }
}

/* Returns whether the next line is joined to this one. */
static bool take_line(deck_words *words, deck_blocks *blocks, char *text, int line, bool joined)
{
    const bool in_use = blocks->clover_depth && blocks->depth == blocks->clover_depth;
    char *rest;

    clean(words, text, line, in_use);
    text += strspn(text, " ");
    if (*text == '*' && !joined) {
        take_marker(words, blocks, text + 1, line);
        return false;
    }
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        if (strcmp(word, "\\") == 0)
            return true;
        if (in_use)
            words->list[words->count++] = (deck_word){word, line, !joined && word == text};
    }
    return false;
}

void words_read(deck_words *words)
{
    deck_blocks blocks = {0};
    bool joined = false;

    words->text = calloc(MOST_BYTES + 2, 1);
    const size_t size = words->text ? load(words) : 0;
    words->list = calloc(size / 2 + 1, sizeof *words->list);
    if (!words_require(words, words->text && words->list, 0, "out of memory"))
        return;
    char *rest = size > 0 ? words->text : NULL;
    const char *line_end = strchr(words->text, '\n') ? "\n" : "\r";
    for (int line = 1; rest && !blocks.finished && !words->error[0]; line++)
        joined = take_line(words, &blocks, strsep(&rest, line_end), line, joined);
    words_require(words, blocks.clover_depth, 0, "no line begins with *clover");
}

void words_free(deck_words *words)
{
    free(words->text);
    free(words->list);
}
