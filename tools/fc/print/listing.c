/* Collecting notes about statements, and writing them beside the source or as JSON. */
#include "print/listing.h"

#include <stdlib.h>

typedef struct {
    position at;
    int last_line, order;
    outcome what;
    const char *message;
} entry;

static list entries;
static table seen;

void begin_listing(void)
{
    entries = (list){0};
    seen = (table){0};
}

bool note(position at, int last_line, outcome what, const char *message)
{
    const char *key = format("%s:%d %s", at.file->path, at.line, message);
    entry *e = NEW(entry);

    if (table_find(&seen, key))
        return false;
    *e = (entry){at, last_line, entries.count, what, message};
    table_set(&seen, key, e);
    list_add(&entries, e);
    return true;
}

static int by_place(const void *a, const void *b)
{
    const entry *x = *(entry *const *)a, *y = *(entry *const *)b;
    const int files = strcmp(x->at.file->path, y->at.file->path);

    return files ? files : x->at.line != y->at.line ? x->at.line - y->at.line : x->order - y->order;
}

static const char *name_of(outcome what)
{
    return what == PARALLEL       ? "parallel"
           : what == PIPELINED    ? "pipelined"
           : what == STAGED       ? "staged"
           : what == LIBRARY_CALL ? "library"
           : what == BY_ELEMENTS  ? "elements"
           : what == SERIAL       ? "serial"
                                  : "remark";
}

static void add_json_string(text *to, const char *characters)
{
    text_add(to, "\"");
    for (; *characters; characters++) {
        const unsigned char c = (unsigned char)*characters;
        text_add(to, c < ' ' ? "\\u%04x" : c == '"' || c == '\\' ? "\\%c" : "%c", c);
    }
    text_add(to, "\"");
}

static void add_json(text *to)
{
    text_add(to, "[");
    FOR_EACH(const entry, e, entries) {
        text_add(to, "%s\n {\"file\": ", e_at ? "," : "");
        add_json_string(to, e->at.file->path);
        text_add(to, ", \"line\": %d, \"last_line\": %d, \"outcome\": \"%s\", \"message\": ",
                 e->at.line, e->last_line, name_of(e->what));
        add_json_string(to, e->message);
        text_add(to, "}");
    }
    text_add(to, "\n]\n");
}

/* Returns the first entry of a later file. */
static int add_file(text *to, const source_file *file, int next)
{
    const entry *open = NULL;

    text_add(to, "%s\n\n", file->path);
    FOR_EACH(const char, line, file->lines) {
        const int number = line_at + 1, first = next;
        for (; next < entries.count; next++) {
            const entry *e = entries.item[next];
            if (!same(e->at.file->path, file->path) || e->at.line > number)
                break;
            if (e->what != REMARK && (!open || open->last_line < number || e->what == SERIAL ||
                                      (e->what == STAGED && open->what != SERIAL)))
                open = e;
        }
        const bool inside = open && open->last_line >= number;
        const char *bracket = !inside || open->last_line == open->at.line ? ""
                              : number == open->at.line                   ? "---<"
                              : number == open->last_line                 ? "--->"
                                                                          : "";
        text_add(to, "%6d  %c%-4s  %s\n", number, inside ? (char)open->what : ' ', bracket, line);
        for (int n = first; n < next; n++)
            text_add(to, "%15s>>> %s\n", "", ((const entry *)entries.item[n])->message);
    }
    text_add(to, "\n");
    while (next < entries.count &&
           same(((const entry *)entries.item[next])->at.file->path, file->path))
        next++;
    return next;
}

static void add_summary(text *to)
{
    static const outcome kinds[] = {PARALLEL, PIPELINED, STAGED, LIBRARY_CALL, BY_ELEMENTS, SERIAL};

    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        int count = 0;
        FOR_EACH(const entry, e, entries)
            count += e->what == kinds[k];
        if (count > 0 || kinds[k] != STAGED)
            text_add(to, "%c  %-10s %d\n", (char)kinds[k], name_of(kinds[k]), count);
    }
}

void write_listing(const char *path, const source_file *source, bool as_json)
{
    text contents = {0};

    if (entries.count > 0)
        qsort(entries.item, (size_t)entries.count, sizeof *entries.item, by_place);
    if (as_json) {
        add_json(&contents);
    } else {
        for (int next = 0; next < entries.count;)
            next = add_file(&contents, ((const entry *)entries.item[next])->at.file, next);
        if (entries.count == 0)
            add_file(&contents, source, 0);
        add_summary(&contents);
    }
    store_file(path, &contents);
}
