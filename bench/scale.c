/* What one rank pays for a reflect's schedule in jobs far larger than this one, against a job
 * of 64. Schedules need no messages, so a single process can build any rank's. */
#include "common/harness.h"
#include "schedule/halo.h"

#include <malloc.h>
#include <mpi.h>
#include <stdio.h>

enum { WIDTH = 2, SMALL_JOB = 64, COPIES_WEIGHED = 256, LABEL_SIZE = 64 };

typedef struct {
    const char *name, *distribution;
    int ranks;
    hpf_index extent[3];
} job;

/* Each large job follows the small one that it is compared with. */
static const job cubes[] = {{"small_64", "(BLOCK, BLOCK, BLOCK)", SMALL_JOB, {512, 512, 512}},
                            {"earth_4096", "(BLOCK, BLOCK, BLOCK)", 4096, {2048, 2048, 4096}},
                            {"million", "(BLOCK, BLOCK, BLOCK)", 1000000, {12800, 12800, 12800}}};
static const job slabs[] = {{"small_64", "(*, *, BLOCK)", SMALL_JOB, {2048, 2048, 64}},
                            {"earth_4096", "(*, *, BLOCK)", 4096, {2048, 2048, 4096}}};

typedef struct {
    job job;
    hpfi_map *map;
    int rank; /* in the middle of the grid, so with every neighbour */
    hpfi_schedule_cache cache;
} builder;

static void must(hpf_status status)
{
    if (status != HPF_SUCCESS)
        bench_check(false, hpfi_message());
}

static hpfi_map *new_map(const job *of)
{
    hpf_bounds bounds[3];
    hpfi_map *map = NULL;

    for (int d = 0; d < 3; d++)
        bounds[d] = (hpf_bounds){1, of->extent[d]};
    must(hpfi_map_create(of->ranks, 3, bounds, of->distribution, &map));
    return map;
}

static hpfi_schedule *new_schedule(builder *self, const hpfi_map *map)
{
    static const hpf_width width[3] = {{WIDTH, WIDTH}, {WIDTH, WIDTH}, {WIDTH, WIDTH}};
    hpfi_schedule *schedule = NULL;
    hpfi_reflect_request request;

    must(hpfi_request_from_halo(map, &(hpf_halo){.width = width}, NULL, "the map", &request));
    must(hpfi_schedule_halo(&self->cache, map, 1, &request, &schedule));
    hpfi_schedule_cache_clear(&self->cache);
    return schedule;
}

static void run_schedule(void *state)
{
    builder *self = state;

    hpfi_schedule_release(&(hpfi_schedule *){new_schedule(self, self->map)});
}

static void run_map_and_schedule(void *state)
{
    builder *self = state;
    hpfi_map *map = new_map(&self->job);

    hpfi_schedule_release(&(hpfi_schedule *){new_schedule(self, map)});
    hpfi_map_release(&map);
}

static void open_builder(builder *self, const job *of)
{
    hpfi_place middle = {.holds = true};

    *self = (builder){.job = *of, .map = new_map(of)};
    for (int d = 0; d < 3; d++)
        middle.part[d] = self->map->dim[d].parts / 2;
    self->rank = hpfi_map_rank(self->map, &middle);
    hpfi_schedule_cache_init(&self->cache, self->rank, SIZE_MAX);
}

/* Each side must move exactly the shell around the rank's box. Returns the pieces of one. */
static size_t check_cells(builder *self)
{
    hpfi_schedule *schedule = new_schedule(self, self->map);
    const size_t count = schedule->side[HPFI_TO].pieces.count;
    hpf_index owned = 1, stored = 1;

    for (int d = 0; d < 3; d++) {
        const int parts = self->map->dim[d].parts;
        owned *= self->job.extent[d] / parts;
        stored *= self->job.extent[d] / parts + (parts > 1 ? 2 * WIDTH : 0);
    }
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpfi_vector *pieces = &schedule->side[side].pieces;
        hpf_index cells = 0;
        for (size_t p = 0; p < pieces->count; p++)
            cells += ((const hpfi_piece *)pieces->items)[p].elements;
        bench_check(cells == stored - owned, self->job.name);
    }
    hpfi_schedule_release(&schedule);
    return count;
}

static double heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

/* Of a map and its schedule, as malloc counts them. Many copies drown what it keeps in its caches.
 */
static double bytes_held(builder *self)
{
    hpfi_schedule *held[COPIES_WEIGHED];
    const double before = heap_bytes();

    for (int c = 0; c < COPIES_WEIGHED; c++) {
        hpfi_map *map = new_map(&self->job);
        held[c] = new_schedule(self, map);
        hpfi_map_release(&map);
    }
    const double bytes = (heap_bytes() - before) / COPIES_WEIGHED;
    for (int c = 0; c < COPIES_WEIGHED; c++)
        hpfi_schedule_release(&held[c]);
    return bytes;
}

static void compare(const char *family, int count, const job jobs[], double seconds)
{
    enum { MOST_JOBS = 3 };
    builder builders[MOST_JOBS];
    bench_program alone[MOST_JOBS], with_map[MOST_JOBS];
    double bytes[MOST_JOBS];

    for (int j = 0; j < count; j++) {
        open_builder(&builders[j], &jobs[j]);
        alone[j] = (bench_program){.run = run_schedule, .state = &builders[j]};
        with_map[j] = (bench_program){.run = run_map_and_schedule, .state = &builders[j]};
        bytes[j] = bytes_held(&builders[j]);
    }
    bench_time(count, alone, seconds);
    bench_time(count, with_map, seconds);
    for (int j = 0; j < count; j++) {
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "%s.%s", family, jobs[j].name);
        bench_figure(label, "pieces", (double)check_cells(&builders[j]));
        bench_figure(label, "schedule.microseconds", 1e6 * alone[j].median);
        bench_figure(label, "schedule.growth", alone[j].relative);
        bench_figure(label, "with_map.microseconds", 1e6 * with_map[j].median);
        bench_figure(label, "with_map.growth", with_map[j].relative);
        bench_figure(label, "kilobytes", bytes[j] / 1e3);
        bench_figure(label, "memory.growth", bytes[j] / bytes[0]);
        hpfi_map_release(&builders[j].map);
    }
}

/* Under a full shadow every other rank is a peer, so what must stay level is the cost for each. */
static void time_full_shadow(const job *of)
{
    const hpf_width all = {HPF_FULL_SHADOW, HPF_FULL_SHADOW};
    hpfi_schedule *schedule = NULL;
    hpfi_reflect_request request;
    builder self;
    char label[LABEL_SIZE];

    open_builder(&self, of);
    must(hpfi_request_from_halo(self.map, &(hpf_halo){.width = (hpf_width[]){all, all, all}}, NULL,
                                "the map", &request));
    const double before = heap_bytes(), start = cli_seconds();
    must(hpfi_schedule_halo(&self.cache, self.map, 1, &request, &schedule));
    const double seconds = cli_seconds() - start, peers = of->ranks - 1;
    snprintf(label, sizeof label, "full_shadow.%s", of->name);
    bench_figure(label, "microseconds_per_peer", 1e6 * seconds / peers);
    bench_figure(label, "bytes_per_peer", (heap_bytes() - before) / peers);
    bench_check(schedule->side[HPFI_TO].pieces.count == (size_t)peers, label);
    hpfi_schedule_release(&schedule);
    hpfi_schedule_cache_clear(&self.cache);
    hpfi_map_release(&self.map);
}

int main(int argc, char **argv)
{
    int full_shadow = 0;
    double seconds = 0.5;
    struct poptOption options[] = {{"full-shadow", 0, POPT_ARG_NONE, &full_shadow, 0,
                                    "also with a full shadow, which takes 320 MB", NULL},
                                   BENCH_SECONDS_OPTION(&seconds),
                                   POPT_TABLEEND};

    MPI_Init(&argc, &argv);
    cli_parse(argc, argv, "Time and weigh one rank's reflect schedule in very large jobs.",
              options);
    compare("grid", 3, cubes, seconds);
    compare("slabs", 2, slabs, seconds);
    for (int j = 0; full_shadow && j < 3; j++)
        time_full_shadow(&cubes[j]);
    cli_result("check", "passed");
    return MPI_Finalize();
}
