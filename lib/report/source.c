/* The program's source in the page, with the figures of rows named FILE:LINE in its margin. */
#include "report/internal.h"

#include "report/quote.h"
#include "report/tables.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Of a larger file than WHOLE_BYTES, only the lines around each row's are shown. */
enum { WHOLE_BYTES = 64 << 10, MOST_BYTES = 64 << 20, LINES_BEFORE = 3, LINES_AFTER = 30 };
enum { TAB_WIDTH = 8, LONGEST_LINE = 400 };

typedef struct {
    const hpfi_summary_row *row;
    int line, path_length;
} mark;

static int compare_paths(const mark *a, const mark *b)
{
    const int shorter = a->path_length < b->path_length ? a->path_length : b->path_length;
    const int order = strncmp(a->row->place, b->row->place, (size_t)shorter);

    return order != 0 ? order : a->path_length - b->path_length;
}

static int compare_marks(const void *first, const void *second)
{
    const mark *a = first, *b = second;

    return compare_paths(a, b) != 0 ? compare_paths(a, b) : a->line - b->line;
}

static bool is_newer_than_program(const struct stat *file)
{
    struct stat program;

    if (stat("/proc/self/exe", &program) != 0)
        return false;
    return file->st_mtim.tv_sec != program.st_mtim.tv_sec
               ? file->st_mtim.tv_sec > program.st_mtim.tv_sec
               : file->st_mtim.tv_nsec > program.st_mtim.tv_nsec;
}

/* NULL unless it is an ordinary file. Opening a pipe must not wait for a writer. */
static FILE *open_source(const char *path, struct stat *status)
{
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    FILE *source = NULL;

    if (descriptor >= 0 && fstat(descriptor, status) == 0 && S_ISREG(status->st_mode) &&
        status->st_size <= MOST_BYTES)
        source = fdopen(descriptor, "r");
    if (descriptor >= 0 && !source)
        close(descriptor);
    return source;
}

/* With its tabs expanded and without its end. False at the end of the file. */
static bool read_line(FILE *source, char line[LONGEST_LINE + 1])
{
    int length = 0, letter = getc(source);
    const bool exists = letter != EOF;

    for (; letter != EOF && letter != '\n'; letter = getc(source)) {
        int copies = letter == '\t' ? TAB_WIDTH - length % TAB_WIDTH : letter != '\r';
        for (; copies > 0 && length < LONGEST_LINE; copies--)
            line[length++] = (char)(letter == '\t' || letter == '\0' ? ' ' : letter);
    }
    line[length] = '\0';
    return exists;
}

/* One line may have several rows, such as a loop that ran both alone and in tiles. */
static void put_margin(FILE *out, const hpfi_summary *summary, const mark *first, const mark *end)
{
    double calls = 0, elapsed = 0, waiting = 0, bytes = 0;

    for (const mark *m = first; m < end; m++) {
        calls += hpfi_mean(m->row, HPFI_COUNT_CALLS);
        elapsed += hpfi_mean(m->row, HPFI_TIME_ELAPSED);
        waiting += hpfi_mean(m->row, HPFI_TIME_WAITING);
        bytes += m->row->figure[HPFI_COUNT_BYTES_DIRECT].sum +
                 m->row->figure[HPFI_COUNT_BYTES_MAILBOX].sum +
                 m->row->figure[HPFI_COUNT_BYTES_MPI].sum;
    }
    const double share = elapsed / (hpfi_mean(summary->row, HPFI_TIME_ELAPSED) + 1);
    fprintf(out,
            "<tr style='background:rgba(209,73,28,%.2f)'><td>%s</td><td>%s</td><td>%.1f%%</td>"
            "<td>%s</td><td>%s</td>",
            0.08 + 0.5 * share, hpfi_as_figure(HPFI_COUNT_CALLS, calls).text,
            hpfi_as_time(elapsed).text, 100 * share, hpfi_as_time(waiting).text,
            hpfi_as_bytes(bytes).text);
}

static void put_lines(FILE *out, const hpfi_summary *summary, FILE *source, bool is_whole,
                      const mark *next, const mark *end)
{
    char text[LONGEST_LINE + 1];
    int shown_until = 0;
    bool was_shown = true;

    fputs("<div class=wide><table class=source><thead><tr><th>calls</th><th>elapsed</th>"
          "<th>share</th><th>waiting</th><th>sent</th><th>line</th><th></th></tr></thead><tbody>\n",
          out);
    for (int line = 1; read_line(source, text); line++) {
        const mark *first = next;
        const bool is_shown =
            is_whole || line <= shown_until || (next < end && next->line - line <= LINES_BEFORE);
        if (was_shown && !is_shown)
            fputs("<tr><td colspan=6 class=zero>&vellip;</td><td></td></tr>\n", out);
        was_shown = is_shown;
        if (!is_shown)
            continue;
        for (; next < end && next->line == line; next++)
            shown_until = line + LINES_AFTER;
        if (next > first)
            put_margin(out, summary, first, next);
        else
            fputs("<tr><td colspan=5></td>", out);
        fprintf(out, "<td class=zero>%d</td><td class=code>", line);
        hpfi_put_html(out, text);
        fputs("</td></tr>\n", out);
    }
    fputs("</tbody></table></div>\n", out);
}

/* Returns whether there is a section now. */
static bool put_file(FILE *out, const hpfi_summary *summary, const mark *first, const mark *end,
                     bool has_section)
{
    char path[HPFI_ROW_NAME_SIZE];
    struct stat status;

    snprintf(path, sizeof path, "%.*s", first->path_length, first->row->place);
    FILE *source = open_source(path, &status);
    if (!source)
        return has_section;
    if (!has_section)
        fputs(
            "<h2>Source <small>times are the mean of the ranks, and bytes their sum</small></h2>\n",
            out);
    const bool has_changed = is_newer_than_program(&status);
    fputs(has_changed ? "<p>" : "<details open><summary>", out);
    hpfi_put_html(out, path);
    fputs(has_changed ? " has changed since the program was built, so it is left out.</p>\n"
                      : "</summary>\n",
          out);
    if (!has_changed) {
        put_lines(out, summary, source, status.st_size <= WHOLE_BYTES, first, end);
        fputs("</details>\n", out);
    }
    fclose(source);
    return true;
}

void hpfi_put_sources(FILE *out, const hpfi_summary *summary)
{
    mark *marks = malloc((size_t)summary->rows * sizeof *marks), *end = marks;
    bool has_section = false;

    if (!marks)
        return;
    for (const hpfi_summary_row *row = summary->row; row < summary->row + summary->rows; row++)
        if (row->place && row->kind != HPFI_ROW_CALL && row->kind != HPFI_ROW_SEQUENCE)
            *end++ = (mark){row, hpfi_line_of_place(row->place),
                            (int)(strrchr(row->place, ':') - row->place)};
    qsort(marks, (size_t)(end - marks), sizeof *marks, compare_marks);
    for (const mark *first = marks, *next = marks; first < end; first = next) {
        while (next < end && compare_paths(first, next) == 0)
            next++;
        has_section = put_file(out, summary, first, next, has_section);
    }
    free(marks);
}
