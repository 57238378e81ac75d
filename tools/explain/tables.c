/* Results on standard output: `key = value` lines, and then a table. */
#include "tables.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_ROWS = 64, MOST_RUNS_SHOWN = 4 };

static const struct {
    const char *key, *heading;
} names[FIGURES] = {[OWNED] = {"owned", "owned"},
                    [MEMORY] = {"memory_bytes", "memory"},
                    [SENDS] = {"messages_sent", "sends"},
                    [SENT] = {"bytes_sent", "sent"},
                    [RECEIVES] = {"messages_received", "receives"},
                    [RECEIVED] = {"bytes_received", "received"},
                    [COPIED] = {"bytes_copied", "copied"}};

static int figures_shown(const question *asked)
{
    return question_has_exchange(asked) ? FIGURES : SENDS;
}

void grid_text(const hpfi_map *map, char text[GRID_TEXT])
{
    for (int a = 0, used = 0; a < map->axes; a++)
        used += snprintf(text + used, (size_t)(GRID_TEXT - used), "%s%d", a > 0 ? "x" : "",
                         map->axis[a].size);
}

static hpf_status print_map(const char *key, const hpfi_map *map)
{
    char *text = NULL;

    HPFI_PASS(hpfi_map_text(map, &text));
    printf("%s = %s\n", key, text);
    free(text);
    return HPF_SUCCESS;
}

static hpf_status print_question(const question *asked)
{
    char grid[GRID_TEXT];
    hpf_index elements = 1;

    HPFI_PASS(print_map("map", asked->map));
    if (asked->target)
        HPFI_PASS(print_map("to", asked->target));
    grid_text(asked->map, grid);
    for (int d = 0; d < asked->ndims; d++)
        elements *= asked->map->dim[d].extent;
    printf("ranks = %d\ngrid = %s\nelements = %" PRId64 "\ncopies = %d\n", asked->ranks, grid,
           elements, asked->map->copies);
    return HPF_SUCCESS;
}

/* The first few runs of consecutive indices, such as "1:2 9:10". */
static void print_runs(const hpfi_dim *dim, int part)
{
    const hpf_index count = hpfi_dim_count(dim, part);
    const hpfi_span all = hpfi_span_between(dim->lo, hpfi_dim_hi(dim));
    hpfi_run run = {0};

    for (hpf_index shown = 0, runs = 0; shown < count; shown += run.count, runs++) {
        if (runs == MOST_RUNS_SHOWN) {
            fputs(" ...", stdout);
            return;
        }
        run = hpfi_dim_next_run(dim, part, all, run.position + run.count);
        printf("%s%" PRId64, runs > 0 ? " " : "", dim->lo + run.position);
        if (run.count > 1)
            printf(":%" PRId64, dim->lo + run.position + run.count - 1);
    }
}

static void print_indices(const hpfi_map *map, int rank, const figures *found)
{
    const hpfi_place place = hpfi_map_place(map, rank);

    if (found->of[OWNED] == 0) {
        puts("none");
        return;
    }
    for (int d = 0; d < map->ndims; d++) {
        fputs(d > 0 ? ", " : "(", stdout);
        print_runs(&map->dim[d], place.part[d]);
    }
    puts(")");
}

static void print_ranks(const question *asked, const survey *job)
{
    int width[FIGURES];

    printf("\nrank");
    for (int f = 0; f < figures_shown(asked); f++) {
        width[f] = (int)hpfi_max(snprintf(NULL, 0, "%" PRId64, job->most.of[f]), 8);
        printf("  %*s", width[f], names[f].heading);
    }
    puts("  indices");
    for (int rank = 0; rank < asked->ranks && rank < MOST_ROWS; rank++) {
        printf("%4d", rank);
        for (int f = 0; f < figures_shown(asked); f++)
            printf("  %*" PRId64, width[f], job->rank[rank].of[f]);
        fputs("  ", stdout);
        print_indices(asked->map, rank, &job->rank[rank]);
    }
    if (asked->ranks > MOST_ROWS)
        printf("and %d more; --rank shows any one\n", asked->ranks - MOST_ROWS);
}

hpf_status print_job(const question *asked, const survey *job)
{
    HPFI_PASS(print_question(asked));
    printf("idle_ranks = %d\nimbalance = %.3f\nowned_min = %" PRId64 "\n", job->idle,
           survey_imbalance(job, asked->ranks), job->least.of[OWNED]);
    for (int f = 0; f < figures_shown(asked); f++) {
        printf("%s_max = %" PRId64 "\n", names[f].key, job->most.of[f]);
        printf("%s_total = %" PRId64 "\n", names[f].key, job->total.of[f]);
    }
    print_ranks(asked, job);
    return HPF_SUCCESS;
}

static void print_messages(const char *direction, const hpfi_vector *messages)
{
    const message *each = messages->items;

    for (size_t m = 0; m < messages->count; m++)
        printf("%-7s  %7d  %12" PRId64 "\n", direction, each[m].peer, each[m].bytes);
}

hpf_status print_rank(const question *asked)
{
    hpfi_vector messages[2] = {{0}, {0}};
    figures found;
    hpf_status status;

    HPFI_TRY(figures_of_rank(asked, asked->rank, &found, messages));
    HPFI_TRY(print_question(asked));
    printf("rank = %d\nindices = ", asked->rank);
    print_indices(asked->map, asked->rank, &found);
    for (int f = 0; f < figures_shown(asked); f++)
        printf("%s = %" PRId64 "\n", names[f].key, found.of[f]);
    if (found.of[SENDS] + found.of[RECEIVES] > 0)
        printf("\n%-7s  %7s  %12s\n", "message", "peer", "bytes");
    print_messages("to", &messages[HPFI_FROM]);
    print_messages("from", &messages[HPFI_TO]);
done:
    hpfi_vector_free(&messages[HPFI_TO]);
    hpfi_vector_free(&messages[HPFI_FROM]);
    return status;
}
