/* PACK and UNPACK. A warp counts what the mask selects of its chunk; the counts are scanned; and it
 * then moves those elements. */
#include "device/ops/cells.cuh"

enum { AT_ONCE = 4 };

/* Call `visit` with the places of a few cells of this thread, and the votes of its warp on each. */
template <class Visit> __device__ inline void for_chunk(const hpfi_choice_args &task, Visit visit)
{
    const int64_t first = thread_number() / HPFI_WARP * HPFI_CHOICE_CELLS + threadIdx.x % HPFI_WARP;
    cursor<HPFI_WARP> cell(task.cells, first);

#pragma unroll 1
    for (int done = 0; done < HPFI_CHOICE_CELLS; done += AT_ONCE * HPFI_WARP) {
        int64_t place[AT_ONCE];
        unsigned votes[AT_ONCE];
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++, cell.next()) {
            place[k] = cell.at.of[HPFI_ARG_SOURCE];
            votes[k] = cell.inside() ? task.at[HPFI_ARG_MASK][cell.at.of[HPFI_ARG_MASK]] : 0;
        }
        for (unsigned &vote : votes)
            vote = __ballot_sync(WHOLE_WARP, vote);
        visit(place, votes);
    }
}

/* Each warp of the launch has a count, also those beyond the cells. */
KERNEL(4) hpfi_count_chosen(const __grid_constant__ hpfi_choice_args task)
{
    int count = 0;

    for_chunk(task, [&](const int64_t[], const unsigned votes[]) {
        for (int k = 0; k < AT_ONCE; k++)
            count += __popc(votes[k]);
    });
    if (threadIdx.x % HPFI_WARP == 0)
        task.before[thread_number() / HPFI_WARP] = count;
}

template <class Word>
__device__ inline void move_cells(char *const to[], const char *const from[], int64_t size)
{
#pragma unroll 1
    for (int64_t b = 0; b < size; b += sizeof(Word)) {
        Word word[AT_ONCE];
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++)
            word[k] = to[k] ? *reinterpret_cast<const Word *>(from[k] + b) : 0;
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++)
            if (to[k])
                *reinterpret_cast<Word *>(to[k] + b) = word[k];
    }
}

KERNEL(4) hpfi_move_chosen(const __grid_constant__ hpfi_choice_args task)
{
    const unsigned me = 1U << threadIdx.x % HPFI_WARP;
    int64_t before = task.before[thread_number() / HPFI_WARP];

    for_chunk(task, [&](const int64_t place[], const unsigned votes[]) {
        char *to[AT_ONCE];
        const char *from[AT_ONCE];
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++) {
            const int64_t number = before + __popc(votes[k] & (me - 1));
            const int64_t nth = number - task.first_direct;
            char *cell = task.at[HPFI_ARG_SOURCE] + place[k];
            char *packed = nth >= 0 && nth < task.direct_count ? task.direct + nth * task.size
                                                               : task.chosen + number * task.size;
            to[k] = !(votes[k] & me) ? nullptr : task.packing ? packed : cell;
            from[k] = task.packing ? cell : packed;
            before += __popc(votes[k]);
        }
        with_integer(task.word,
                     [&](auto word) { move_cells<decltype(word)>(to, from, task.size); });
    });
}
