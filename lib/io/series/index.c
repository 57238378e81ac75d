/* After the last record comes spare room, inside an XML processing instruction that readers skip.
 * A new record is written into that room, followed by the start of another such instruction. Then
 * one aligned write of four blanks takes away the old start, and so shows the record. */
#include "io/series/index.h"

#include "io/xdmf.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define ROOM "<?r "
/* libxml2 refuses an instruction of 10 MB. */
enum { MARK = sizeof ROOM - 1, LEAST_ROOM = 16 << 10, MOST_ROOM = 4 << 20 };

typedef struct {
    const hpfi_series_view *series;
    const double *times;
    int64_t first, end;
    int64_t room; /* that the whole file must have at least; 0 for the records alone */
    hpfi_series_index *index;
} listing;

static void print_listing(FILE *out, const void *argument)
{
    const listing *asked = argument;

    if (asked->room)
        fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\"><Domain>\n"
              "<Grid Name=\"series\" GridType=\"Collection\" CollectionType=\"Temporal\">\n",
              out);
    for (int64_t record = asked->first; record < asked->end; record++)
        hpfi_series_print_record(out, asked->series, record, asked->times[record]);
    const int64_t bytes = hpfi_round_up(ftell(out), MARK);
    fprintf(out, "%*s" ROOM, (int)(bytes - ftell(out)), "");
    if (!asked->room)
        return;
    const int64_t room = hpfi_max(asked->room, hpfi_min(bytes, MOST_ROOM));
    fprintf(out, "%*s?>\n</Grid></Domain></Xdmf>\n", (int)room, "");
    asked->index->room_start = bytes;
    asked->index->room_end = bytes + MARK + room;
}

static hpf_status path_of_index(const char *path, char **own)
{
    const size_t length = strlen(path);

    HPFI_PASS(hpfi_concatenate(path, ".xdmf2", own));
    if (length > 3 && strcmp(path + length - 3, ".nc") == 0)
        memcpy(*own + length - 3, ".xdmf2", sizeof ".xdmf2");
    return HPF_SUCCESS;
}

static void close_descriptor(hpfi_series_index *index)
{
    if (index->is_open)
        close(index->descriptor);
    index->is_open = false;
}

hpf_status hpfi_series_index_write(hpfi_series_index *index, const char *path,
                                   const hpfi_series_view *series, const double times[],
                                   int64_t records)
{
    const int64_t room = hpfi_max(LEAST_ROOM, (int64_t)index->next_bytes);
    const listing all = {series, times, 0, records, room, index};
    hpfi_replacement replacement = {0};
    char *own = NULL, *text = NULL;
    size_t bytes = 0;
    hpf_status status;

    close_descriptor(index);
    HPFI_TRY(path_of_index(path, &own));
    if (!hpfi_series_has_meshes(series->contents)) {
        /* That of a replaced series would show the new file's bytes as its fields. */
        if (records == 0)
            unlink(own);
        goto done;
    }
    HPFI_TRY(hpfi_xdmf_text(print_listing, &all, &text, &bytes));
    HPFI_TRY(hpfi_replace_begin(own, &replacement));
    HPFI_TRY(hpfi_replace_write(&replacement, text, bytes));
    /* It shares the lock, which a child process must not keep. */
    index->descriptor = fcntl(replacement.descriptor, F_DUPFD_CLOEXEC, 0);
    index->is_open = index->descriptor >= 0;
    status = index->is_open ? hpfi_replace_finish(&replacement) : hpfi_system_failure("open it");
done:
    if (status != HPF_SUCCESS) {
        close_descriptor(index);
        hpfi_message_set("its .xdmf2 file: %s", hpfi_message());
    }
    hpfi_replace_abandon(&replacement);
    free(own);
    free(text);
    return status;
}

hpf_status hpfi_series_index_prepare(hpfi_series_index *index, const char *path,
                                     const hpfi_series_view *series, const double times[],
                                     int64_t records)
{
    const listing next = {series, times, records, records + 1, 0, index};

    free(index->next);
    index->next = NULL;
    HPFI_PASS(hpfi_xdmf_text(print_listing, &next, &index->next, &index->next_bytes));
    if (index->is_open && index->room_start + MARK + (int64_t)index->next_bytes <= index->room_end)
        return HPF_SUCCESS;
    return hpfi_series_index_write(index, path, series, times, records);
}

void hpfi_series_index_commit(hpfi_series_index *index)
{
    if (!index->is_open)
        return;
    if (hpfi_write_at(index->descriptor, index->room_start + MARK, index->next,
                      index->next_bytes) == HPF_SUCCESS &&
        hpfi_write_at(index->descriptor, index->room_start, "    ", MARK) == HPF_SUCCESS)
        index->room_start += (int64_t)index->next_bytes;
    else
        close_descriptor(index);
}

void hpfi_series_index_close(hpfi_series_index *index)
{
    close_descriptor(index);
    free(index->next);
    *index = (hpfi_series_index){0};
}
