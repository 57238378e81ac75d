/* Too little memory for the calls that need little or none. Each scenario has one that does. */
#include "faults/sweep.h"

#include <hpfrt/binding.h>

SCENARIO(index_inquiries)
{
    const hpf_map *target = cube(1, "(CYCLIC(3))");
    const hpf_alignment halved = {.with = {{.kind = HPF_ALIGN_DIM, .stride = 2}}};
    hpf_map *map = NULL;
    hpf_part part;
    hpf_index found[6] = {0};
    int ranks[8] = {0};

    MAKING(map, hpf_map_align_struct(target, 1, &(hpf_bounds){1, 4}, &halved, &map));
    LOCAL(hpf_map_part(map, 0, &part));
    LOCAL(hpf_map_rank_at(map, (int[]){0}, &ranks[0]));
    LOCAL(hpf_map_owner(map, (hpf_index[]){2}, 0, &ranks[1]));
    LOCAL(hpf_map_to_local(map, (hpf_index[]){4}, &found[0]));
    LOCAL(hpf_map_to_global(map, 0, (hpf_index[]){0}, &found[1]));
    LOCAL(hpf_map_indices(map, 0, 0, &found[2]));
    LOCAL(hpf_scalapack_grid(target, &ranks[2], &ranks[3], &ranks[4]));
    record(found, sizeof found);
    record(ranks, sizeof ranks);
    LOCAL(hpf_map_destroy(&map));
}

SCENARIO(calls_on_a_context)
{
    const hpf_context_options options = {.errors = HPF_ERRORS_RETURN};
    int shared = job.rank + 5, handle = 0;
    hpf_stats stats;

    must(hpf_finalize(&job.context));
    MAKING(job.context, hpf_init_fint(MPI_Comm_c2f(MPI_COMM_WORLD), &options, &job.context));
    COLLECTIVE(hpf_agree(job.context, HPF_SUCCESS, ""));
    COLLECTIVE(hpf_barrier(job.context));
    COLLECTIVE(hpf_broadcast(job.context, &shared, sizeof shared, 0));
    record(&shared, sizeof shared);
    LOCAL(hpf_profile_begin(job.context, "region"));
    LOCAL(hpf_profile_end(job.context));
    LOCAL(hpf_stats_get(job.context, &stats));
    LOCAL(hpf_device_wait(job.context));

    const hpf_map *map = cube(1, "(BLOCK)");
    COLLECTIVE(hpf_map_comm_fint(map, (bool[]){true}, &handle));
    MPI_Comm_free(&(MPI_Comm){MPI_Comm_f2c(handle)});
    hpf_array *array = sample(map, HPF_INT32, NULL);
    LOCAL(hpf_array_mark_written(array));
}

TEST_SUITE("small_calls", index_inquiries, calls_on_a_context)
