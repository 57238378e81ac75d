/* The halo schedules of every rank of a job far larger than this machine, against each other. */
#include "schedule/halo.h"
#include "support/harness.h"

#include <string.h>

enum { RANKS = 4096, SIDE = 16 };

static hpfi_schedule *schedules[RANKS];

static const hpfi_piece *pieces_of(int rank, hpfi_endpoint side, size_t *count)
{
    const hpfi_vector *pieces = &schedules[rank]->side[side].pieces;

    *count = pieces->count;
    return pieces->items;
}

static bool same_piece(const hpfi_piece *a, const hpfi_piece *b, int ndims)
{
    bool same = a->elements == b->elements && a->lines == b->lines &&
                a->shadow_of_empty == b->shadow_of_empty;

    for (int side = 0; side < 2; side++) {
        same = same && !memcmp(a->origin[side], b->origin[side], (size_t)ndims * sizeof(hpf_index));
        for (int l = 0; same && l < a->lines; l++)
            same = a->line[l].count == b->line[l].count &&
                   a->line[l].side[side].dim == b->line[l].side[side].dim &&
                   a->line[l].side[side].step == b->line[l].side[side].step;
    }
    return same;
}

/* Whether a piece's first shadow cell stands for its first element, which the sender owns. */
static bool starts_right(const hpfi_map *map, int receiver, const hpfi_piece *piece)
{
    const hpfi_place to = hpfi_map_place(map, receiver), from = hpfi_map_place(map, piece->peer);
    bool right = true;

    for (int d = 0; d < map->ndims; d++) {
        const hpfi_dim *dim = &map->dim[d];
        const hpf_index cell = hpfi_dim_first(dim, to.part[d]) + piece->origin[HPFI_TO][d];
        const hpf_index local = piece->origin[HPFI_FROM][d];
        right &= local >= 0 && local < hpfi_dim_count(dim, from.part[d]) &&
                 (cell - hpfi_dim_first(dim, from.part[d]) - local) % dim->extent == 0;
    }
    return right;
}

static void build_all(const hpfi_map *map, const hpfi_reflect_request *request)
{
    bool built = true;

    for (int rank = 0; rank < RANKS; rank++) {
        hpfi_schedule_cache cache;
        hpfi_schedule_cache_init(&cache, rank, SIZE_MAX);
        built &= hpfi_schedule_halo(&cache, map, 1, request, &schedules[rank]) == HPF_SUCCESS;
        hpfi_schedule_cache_clear(&cache);
    }
    ck_assert_msg(built, "%s", hpfi_message());
}

/* Pair each receive with the next send that its peer has for that rank. Returns the cells received
 * by ranks that own something. */
static hpf_index match_all(const hpfi_map *map)
{
    static size_t matched[RANKS];
    hpf_index cells = 0;

    memset(matched, 0, sizeof matched);
    for (int rank = 0; rank < RANKS; rank++) {
        size_t receives = 0, sends = 0;
        const hpfi_piece *piece = pieces_of(rank, HPFI_TO, &receives);
        for (; receives > 0; receives--, piece++) {
            const hpfi_piece *sent = pieces_of(piece->peer, HPFI_FROM, &sends);
            const size_t next = matched[piece->peer]++;
            if (next >= sends || sent[next].peer != rank ||
                !same_piece(piece, &sent[next], map->ndims) || !starts_right(map, rank, piece))
                ck_abort_msg("rank %d expects from %d what is not sent", rank, piece->peer);
            cells += piece->shadow_of_empty ? 0 : piece->elements;
        }
    }
    for (int rank = 0; rank < RANKS; rank++) {
        if (matched[rank] != schedules[rank]->side[HPFI_FROM].pieces.count)
            ck_abort_msg("rank %d sends what nobody expects", rank);
        hpfi_schedule_release(&schedules[rank]);
    }
    return cells;
}

static hpf_index cells_received(int ndims, const hpf_bounds bounds[], const char *distribution,
                                const hpf_halo *halo, const hpf_stencil *stencil)
{
    hpfi_reflect_request request;
    hpfi_map *map = NULL;

    ck_assert_int_eq(hpfi_map_create(RANKS, ndims, bounds, distribution, &map), HPF_SUCCESS);
    ck_assert_int_eq(halo ? hpfi_request_from_halo(map, halo, NULL, "the map", &request)
                          : hpfi_request_from_stencil(map, stencil, "the map", &request),
                     HPF_SUCCESS);
    build_all(map, &request);
    const hpf_index cells = match_all(map);
    hpfi_map_release(&map);
    return cells;
}

static hpf_index cube(hpf_index edge)
{
    return edge * edge * edge;
}

/* The extents make 10^15 elements, so no schedule can afford to list its cells. */
START_TEST(a_cube_of_ranks_exchanges_faces_edges_and_corners)
{
    const hpf_index n = 100003;
    const hpf_bounds bounds[] = {{1, n}, {-n, -1}, {0, n - 1}};
    const char *text = "(BALANCED, BLOCK, BALANCED) ONTO (16, 16, 16)";
    const hpf_width width[] = {{1, 2}, {3, 0}, {2, 1}};
    const hpf_index star[] = {0, 0, 0, 2, 0, 0, 1, 0, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1};

    ck_assert_int_eq(
        cells_received(3, bounds, text, &(hpf_halo){width, .periodic = {1, 1, 1}}, NULL),
        cube(n + 3 * SIDE) - cube(n));
    ck_assert_int_eq(cells_received(3, bounds, text, &(hpf_halo){width, .orthogonal = true}, NULL),
                     3 * 3 * (SIDE - 1) * n * n);
    ck_assert_int_eq(
        cells_received(3, bounds, text, NULL, &(hpf_stencil){6, star, .periodic = {1, 1, 1}}),
        5 * SIDE * n * n);
}
END_TEST

/* Blocks of 2 leave 14 of the 64 ranks along each axis empty, and a width spans three owners. */
START_TEST(wide_shadows_skip_empty_ranks)
{
    const hpf_halo halo = {(hpf_width[]){{5, 2}, {1, 6}}, .periodic = {true, true}};

    ck_assert_int_eq(cells_received(2, (hpf_bounds[]){{1, 100}, {1, 100}},
                                    "(BLOCK, BLOCK) ONTO (64, 64)", &halo, NULL),
                     50 * 50 * (9 * 9 - 2 * 2));
}
END_TEST

TEST_SUITE("halo_job", a_cube_of_ranks_exchanges_faces_edges_and_corners,
           wide_shadows_skip_empty_ranks)
