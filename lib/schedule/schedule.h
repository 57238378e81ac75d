/* A schedule: one rank's share of a data movement, in owned-local indices. Shadow cells have local
 * indices below 0 or past the count. It is immutable once built, and counted. */
#ifndef HPFI_SCHEDULE_SCHEDULE_H
#define HPFI_SCHEDULE_SCHEDULE_H

#include "map/map.h"

/* The two ends of a movement; every pair below is indexed by these. */
typedef enum { HPFI_TO, HPFI_FROM } hpfi_endpoint;

static inline hpfi_endpoint hpfi_other_endpoint(hpfi_endpoint side)
{
    return side == HPFI_TO ? HPFI_FROM : HPFI_TO;
}

/* Each dimension may need a repeat around a pattern. */
enum { HPFI_MAX_LINES = 2 * HPF_MAX_DIMS };

/* How one side moves along a line: trip i of run r is at `starts[r] + i * step` in dimension
 * `dim`, or without `starts`, trip n is at `n * step`. A step of 0 stays in place. */
typedef struct {
    int dim;
    hpf_index step;
    const hpf_index *starts;
} hpfi_line_side;

/* One loop of a piece; `count`, `runs` and `lengths` are as in hpfi_copy_loop. */
typedef struct {
    hpf_index count, runs;
    const hpf_index *lengths;
    hpfi_line_side side[2];
} hpfi_line;

/* Cells of one rank that an inspector has listed, and their slots in a message. Where several
 * have one slot, a source combines them and a target gets the value in each. */
typedef struct {
    hpf_index count;
    const hpf_index *cell; /* in the owned part, counted first index fastest */
    const hpf_index *slot; /* NULL: one each, in order */
    /* For HPF_COPY to these cells: a later element of the list has the same one. NULL where the
     * order of the ranks and of the points settles that. */
    const bool *overwritten;
} hpfi_points;

/* Cells that travel between two ranks: the product of the lines, from an origin on each side.
 * Both ranks hold the same pieces, in the same order. No piece is empty. */
typedef struct {
    int peer;
    /* The rank that holds the shadow owns nothing, so only some arrays have these cells. */
    bool shadow_of_empty;
    hpf_index elements;
    hpf_index origin[2][HPF_MAX_DIMS];
    int lines;
    const hpfi_line *line;
    /* Instead of lines: the points of the sides that are on this rank, and `elements` slots. */
    const hpfi_points *points[2];
} hpfi_piece;

static inline bool hpfi_piece_has_points(const hpfi_piece *piece)
{
    return piece->points[HPFI_TO] || piece->points[HPFI_FROM];
}

typedef struct {
    hpfi_map *map;
    bool in_shadow; /* the cells on this side are shadow cells; otherwise they are owned */
    bool repeats;   /* a cell on this side may appear more than once, on some rank */
    /* hpfi_piece, by ascending peer: receives on the HPFI_TO side, sends on the other. A piece
     * that stays on this rank is in both. */
    hpfi_vector pieces;
} hpfi_schedule_side;

typedef struct hpfi_schedule {
    int references;
    int rank;
    uint64_t fingerprint; /* of what was asked for, so the same on all ranks */
    hpfi_schedule_side side[2];
    /* The shadow that an array on the in_shadow side needs, on all ranks alike. */
    hpf_width reach[HPF_MAX_DIMS];
    bool wraps[HPF_MAX_DIMS];
    /* Or its irregular halo, by serial number. */
    int64_t ghosts;
    int ghost_dim;
    bool staged;  /* what this rank sends to itself must pass through a message */
    bool one_way; /* its reverse would miss or repeat the copies of a replicated map */
    /* What a halo schedule was built from, which lets a plan coalesce several. */
    int requests;
    const struct hpfi_reflect_request *request;
    struct hpfi_schedule *original; /* whose tables a reversed schedule borrows */
    hpfi_arena arena;
} hpfi_schedule;

hpf_status hpfi_schedule_create(const hpfi_map *to, const hpfi_map *from, int rank,
                                hpfi_schedule **schedule);
/* Copy a piece and its lines to one side's list, in any order of peers, and count its elements.
 * An empty one is dropped. The lines' tables and the points must be in the schedule's arena. */
hpf_status hpfi_schedule_add(hpfi_schedule *schedule, hpfi_endpoint side, const hpfi_piece *piece);
/* Order the pieces by peer, keeping the order of those of one peer. */
hpf_status hpfi_schedule_finish(hpfi_schedule *schedule);
hpf_status hpfi_schedule_reverse(const hpfi_schedule *schedule, hpfi_schedule **reversed);

hpfi_schedule *hpfi_schedule_retain(const hpfi_schedule *schedule);
/* Accepts NULL, leaves NULL. */
void hpfi_schedule_release(hpfi_schedule **schedule);
size_t hpfi_schedule_bytes(const hpfi_schedule *schedule);

#endif
