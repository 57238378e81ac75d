/** @file
 * The host's expansion of HPF_FOR_ORDERED. Nothing here is for programs to use.
 *
 * The box is cut into bands of lines that run along one dimension. Within a band the lines advance
 * together, each in one SIMD lane. Lines that depend on each other start one step apart, so that
 * the lanes lie on a diagonal.
 */
#ifndef HPFRT_NEST_ORDERED_H
#define HPFRT_NEST_ORDERED_H

#include "nest_host.h"

/* A band has all the lines if they are few and short, and else as many as prefetching follows. */
enum { HPFI_FEW_LINES = 64, HPFI_SHORT_LINE = 256, HPFI_BAND_LINES = 16 };

typedef struct {
    int rank, along, across; /* `along` and `across` are -1 if there is no such dimension */
    hpf_index skew, widest;
    hpf_index start[HPFI_NEST_DIMS], count[HPFI_NEST_DIMS], direction[HPFI_NEST_DIMS];
    hpf_index done[HPFI_NEST_DIMS];
    /* The band: lane l of step t is the iteration first + t * by_step + l * by_lane. */
    hpf_index length, lanes;
    hpf_index first[HPFI_NEST_DIMS], by_step[HPFI_NEST_DIMS], by_lane[HPFI_NEST_DIMS];
} hpfi_bands;

static inline int hpfi_dim_by_speed(int rank, int position)
{
    return HPFI_LAST_FASTEST ? rank - 1 - position : position;
}

/* Lines are best laid across a free dimension, and else across the longest ordered one. */
static inline void hpfi_choose_lines(hpfi_bands *bands, const hpf_box *box)
{
    const int fastest = hpfi_dim_by_speed(bands->rank, 0);

    bands->along = box->order[fastest] || box->whole[fastest] ? fastest : -1;
    bands->across = -1;
    for (int position = 0; position < bands->rank && bands->across < 0; position++) {
        const int d = hpfi_dim_by_speed(bands->rank, position);
        if (!box->order[d] && !box->whole[d] && (bands->count[d] > 1 || position == 0))
            bands->across = d;
    }
    if (bands->across >= 0 || !box->permutable || box->whole[fastest])
        return;
    for (int position = 1; position < bands->rank; position++) {
        const int d = hpfi_dim_by_speed(bands->rank, position);
        if (!box->whole[d] && bands->count[d] > (bands->skew ? bands->count[bands->across] : 1)) {
            bands->across = d;
            bands->skew = 1;
        }
    }
}

static __attribute__((noinline, unused)) void hpfi_bands_begin(hpfi_bands *bands,
                                                               const hpf_box *box, int rank)
{
    bands->rank = rank;
    bands->skew = bands->lanes = 0;
    for (int d = 0; d < rank; d++) {
        bands->direction[d] = box->order[d] < 0 ? -1 : 1;
        bands->start[d] = box->order[d] < 0 ? box->hi[d] : box->lo[d];
        bands->count[d] = box->hi[d] - box->lo[d] + 1;
        if (box->by[d] > 1) {
            bands->direction[d] *= box->by[d];
            bands->count[d] = (bands->count[d] - 1) / box->by[d] + 1;
        }
        bands->done[d] = 0;
    }
    hpfi_choose_lines(bands, box);
    for (int d = 0; d < rank; d++) {
        bands->by_step[d] = d == bands->along ? bands->direction[d] : 0;
        bands->by_lane[d] =
            d == bands->across ? bands->direction[d] : -bands->skew * bands->by_step[d];
    }
    bands->length = bands->along < 0 ? 1 : bands->count[bands->along];
    bands->widest = bands->across < 0 ? 1 : bands->count[bands->across];
    if (bands->along >= 0 && (bands->widest > HPFI_FEW_LINES || bands->length > HPFI_SHORT_LINE))
        bands->widest = HPFI_BAND_LINES;
}

/* False after the last band. */
static __attribute__((noinline, unused)) bool hpfi_next_band(hpfi_bands *bands)
{
    bool carry = bands->lanes > 0;

    for (int position = 0; carry && position < bands->rank; position++) {
        const int d = hpfi_dim_by_speed(bands->rank, position);
        if (d == bands->along)
            continue;
        bands->done[d] += d == bands->across ? bands->lanes : 1;
        if ((carry = bands->done[d] == bands->count[d]))
            bands->done[d] = 0;
    }
    for (int d = 0; d < bands->rank; d++)
        bands->first[d] = bands->start[d] + bands->done[d] * bands->direction[d];
    bands->lanes = bands->across < 0 ? 1 : bands->count[bands->across] - bands->done[bands->across];
    if (bands->lanes > bands->widest)
        bands->lanes = bands->widest;
    return !carry;
}

/* clang-format off */
#define HPFI_DECLARE_BAND(bands, dim, i) \
    const hpf_index hpfi_band_##i = (bands).first[dim], hpfi_step_##i = (bands).by_step[dim], \
                    hpfi_lane_##i = (bands).by_lane[dim];
#define HPFI_LANE_INDEX(unused, dim, i) \
    const hpf_index i = hpfi_band_##i + hpfi_t * hpfi_step_##i + hpfi_l * hpfi_lane_##i;
/* The same where the compiler may know that the lanes are consecutive in the second dimension. */
#define HPFI_SECOND_INDEX(rank, dim, i) \
    const hpf_index i = hpfi_band_##i + \
        (dim == (HPFI_LAST_FASTEST ? rank - 2 : 1) ? hpfi_l : hpfi_t * hpfi_step_##i);

#define HPFI_NEST_ORDERED(box, indices, ...) { \
    const int hpfi_chosen = hpfi_enter_nest(box, HPF_NEST_RANK(indices), HPFI_IN_ORDER | \
        (HPFI_CAN_LOG(__VA_ARGS__) ? HPFI_LOGGED : 0)); \
    if (HPFI_CAN_LOG(__VA_ARGS__) && hpfi_chosen == HPFI_LOGGED) { \
        HPFI_LOGGED_NEST(box, indices, __VA_ARGS__) \
    } else { \
        HPFI_IN_BODY \
        hpfi_bands hpfi_all; \
        hpfi_bands_begin(&hpfi_all, hpfi_twin(box), HPF_NEST_RANK(indices)); \
        const hpf_index hpfi_length = hpfi_all.length, hpfi_skew = hpfi_all.skew; \
        const bool hpfi_in_second = HPF_NEST_RANK(indices) > 1 && !hpfi_skew && \
            hpfi_all.by_lane[hpfi_dim_by_speed(HPF_NEST_RANK(indices), HPF_NEST_RANK(indices) > 1)] == 1; \
        while (hpfi_next_band(&hpfi_all)) { \
            HPFI_EACH(HPFI_DECLARE_BAND, hpfi_all, HPFI_OPEN indices) \
            const hpf_index hpfi_lanes = hpfi_all.lanes; \
            for (hpf_index hpfi_t = 0; hpfi_in_second && hpfi_t < hpfi_length; hpfi_t++) { \
                HPFI_PACKED_SIMD() \
                for (hpf_index hpfi_l = 0; hpfi_l < hpfi_lanes; hpfi_l++) { \
                    HPFI_EACH(HPFI_SECOND_INDEX, HPF_NEST_RANK(indices), HPFI_OPEN indices) \
                    { __VA_ARGS__; } \
                } \
            } \
            const hpf_index hpfi_steps = hpfi_in_second ? 0 : hpfi_length + hpfi_skew * (hpfi_lanes - 1); \
            for (hpf_index hpfi_t = 0; hpfi_t < hpfi_steps; hpfi_t++) { \
                const hpf_index hpfi_from = hpfi_t < hpfi_length ? 0 : hpfi_t - hpfi_length + 1; \
                const hpf_index hpfi_to = hpfi_skew && hpfi_t < hpfi_lanes ? hpfi_t + 1 : hpfi_lanes; \
                HPFI_PACKED_SIMD() \
                for (hpf_index hpfi_l = hpfi_from; hpfi_l < hpfi_to; hpfi_l++) { \
                    HPFI_EACH(HPFI_LANE_INDEX, ~, HPFI_OPEN indices) \
                    { __VA_ARGS__; } \
                } \
            } \
        } \
    } \
}
/* clang-format on */

#endif
