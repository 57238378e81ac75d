/* Loading source files, and printing messages as a compiler does. */
#include "base/diagnostics.h"

#include "base/settings.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

jmp_buf on_failure;

static void report(position at, const char *kind, const char *pattern, va_list arguments)
{
    if (!at.file)
        fputs("hpfrt-fc", stderr);
    else if (at.line == 0)
        fputs(at.file->path, stderr);
    else
        fprintf(stderr, "%s:%d:%d", at.file->path, at.line, at.column);
    fprintf(stderr, ": %s: ", kind);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
    if (!at.file || at.line < 1 || at.line > at.file->lines.count)
        return;

    const char *line = at.file->lines.item[at.line - 1];
    const int skipped = at.column > 100 && (size_t)at.column < strlen(line) ? at.column - 60 : 0;
    text shown = {0}, caret = {0};
    for (int i = skipped; line[i] && i < skipped + 160; i++) {
        const bool is_control = (unsigned char)line[i] < ' ' && line[i] != '\t';
        text_append(&shown, is_control ? "?" : &line[i], 1);
        if (i < at.column - 1)
            text_append(&caret, line[i] == '\t' ? "\t" : " ", 1);
    }
    fprintf(stderr, "%5d | %s\n      | %s^\n", at.line, text_of(&shown), text_of(&caret));
}

void fail(position at, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    report(at, "error", pattern, arguments);
    va_end(arguments);
    longjmp(on_failure, 1);
}

void warn(position at, const char *pattern, ...)
{
    va_list arguments;

    va_start(arguments, pattern);
    if (!settings.quiet)
        report(at, "warning", pattern, arguments);
    va_end(arguments);
}

source_file *file_of_text(const char *path, const char *characters, size_t length)
{
    source_file *file = NEW(source_file);
    char *at = copy_text(characters, length), *end = at + length;

    file->path = path;
    if (memchr(at, '\0', length))
        fail((position){.file = file},
             "this is not a text in ASCII or UTF-8; if it is UTF-16, save it as UTF-8");
    if (strncmp(at, "\xEF\xBB\xBF", 3) == 0)
        at += 3;
    while (at < end) {
        char *stop = at + strcspn(at, "\r\n");
        list_add(&file->lines, at);
        at = stop + 1 + (stop[0] == '\r' && stop[1] == '\n');
        *stop = '\0';
    }
    return file;
}

static bool read_contents(const char *path, text *contents)
{
    FILE *stream = fopen(path, "rb");
    char piece[1 << 16];
    size_t length = 0;

    if (!stream)
        return false;
    while (contents->length <= MOST_SOURCE_BYTES &&
           (length = fread(piece, 1, sizeof piece, stream)))
        text_append(contents, piece, length);
    const bool is_read = !ferror(stream);
    fclose(stream);
    return is_read;
}

source_file *load_file(const char *path)
{
    text contents = {0};

    if (!read_contents(path, &contents))
        return NULL;
    if (contents.length > MOST_SOURCE_BYTES)
        fail((position){0}, "%s is longer than the limit of %d MiB", path, MOST_SOURCE_BYTES >> 20);
    return file_of_text(path, text_of(&contents), contents.length);
}

void store_file(const char *path, const text *contents)
{
    text old = {0};

    if (read_contents(path, &old) && same(text_of(&old), text_of(contents)))
        return;
    FILE *stream = fopen(path, "w");
    const bool is_written = stream && fputs(text_of(contents), stream) >= 0;
    if (!stream || fclose(stream) != 0 || !is_written)
        fail((position){0}, "cannot write %s: %s", path, strerror(errno));
}

const char *place_name(position at)
{
    const char *slash = strrchr(at.file->path, '/');

    return format("%s:%d", slash ? slash + 1 : at.file->path, at.line);
}

const char *name_for_reports(position at)
{
    enum { LONGEST_PATH = 240 }; /* a report keeps 255 bytes of a name */
    char *path = realpath(at.file->path, NULL);
    const char *name =
        path && strlen(path) <= LONGEST_PATH ? format("%s:%d", path, at.line) : place_name(at);

    free(path);
    return name;
}
