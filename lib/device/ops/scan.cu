/* Scans. A few threads of one warp go along each piece of a line. A first launch finds the totals
 * of the pieces, which are scanned in their turn, and a second starts each piece from those before
 * it. So no block waits for another, and unlike CUB's single pass, equal calls give equal bits. */
#include "device/ops/cells.cuh"

/* The marks of ops/intrinsic/scan.c, which are stored as a byte each. */
enum { ANY = 1, BROKEN = 2, FIRST = 4, LAST = 8, MARKS = 4 };

/* A total, and what is known of its elements. */
template <class V> struct marked {
    V total;
    unsigned marks;
};

/* `bare` is for sums without segments, whose marks the compiler then drops. Their threads take
 * turns at the cells, which suits the memory. Other merges cost more, so there a thread has a few
 * adjacent cells, and only their total goes through the warp. */
template <class V, bool bare> struct scanner {
    static constexpr int CELLS = bare ? HPFI_RUN_CELLS : HPFI_RUN_CELLS / 2;
    using item = marked<V>;

    const hpfi_scan_args &task;
    const totals<V> of;
    const int lanes, lane;

    __device__ scanner(const hpfi_scan_args &task)
        : task(task), of(task.how, bare ? HPF_SUM : task.how.op), lanes(1 << task.lane_shift),
          lane(threadIdx.x & (lanes - 1))
    {
    }

    __device__ item merged(item a, item b) const
    {
        if (bare)
            return {of.merged(a.total, b.total), 0};
        if (!(a.marks & b.marks & ANY))
            return b.marks & ANY ? b : a;
        const bool afresh = b.marks & BROKEN || !(b.marks & FIRST) != !(a.marks & LAST);
        return {afresh ? b.total : of.merged(a.total, b.total),
                (a.marks & ~LAST) | (b.marks & LAST) | afresh * BROKEN};
    }

    template <class Move> __device__ item moved(item value, Move move) const
    {
        return {shuffled(value.total, move), bare ? 0 : unsigned(move(value.marks))};
    }

    __device__ item from_below(item value, int by) const
    {
        return moved(value, [&](int word) { return __shfl_up_sync(WHOLE_WARP, word, by, lanes); });
    }

    __device__ item from_last(item value) const
    {
        return moved(value,
                     [&](int word) { return __shfl_sync(WHOLE_WARP, word, lanes - 1, lanes); });
    }

    /* Each value takes in those of the lower lanes. */
    template <int N> __device__ void scan_lanes(item (&value)[N]) const
    {
#pragma unroll 1
        for (int by = 1; by < lanes; by *= 2)
#pragma unroll
            for (item &mine : value) {
                const item below = from_below(mine, by);
                mine = lane >= by ? merged(below, mine) : mine;
            }
    }

    __device__ unsigned marks_of(const char *state) const
    {
        return !bare && task.marks_at ? load_truths<MARKS>(state + task.marks_at, 1, MARKS) : ANY;
    }

    __device__ void store_state(char *state, item value) const
    {
        store_cell(task.how.result_size, state, value.total);
        for (int m = 0; m < MARKS && !bare && task.marks_at; m++)
            state[task.marks_at + m] = value.marks >> m & 1;
    }

    __device__ int64_t step(int arg) const
    {
        return task.along.step[arg] * (bare ? lanes : 1);
    }

    __device__ unsigned truths(int arg, offsets at, int count, unsigned if_absent) const
    {
        return task.at[arg] ? load_truths<CELLS>(task.at[arg] + at.of[arg], step(arg), count)
                            : if_absent;
    }

    __device__ void load(item (&value)[CELLS], offsets at, int count) const
    {
        const char *source = task.at[HPFI_ARG_SOURCE] + at.of[HPFI_ARG_SOURCE];
        [[maybe_unused]] const bool of_truths = task.how.counts || of.op == HPF_LOGICAL_AND ||
                                                of.op == HPF_LOGICAL_OR || of.op == HPF_LOGICAL_XOR;
        V cell[CELLS];

        load_cells(cell, task.how.size, source, step(HPFI_ARG_SOURCE), count);
        const unsigned chosen = truths(HPFI_ARG_MASK, at, count, (1U << count) - 1);
        const unsigned segments = bare ? 0 : truths(HPFI_ARG_SECOND, at, count, 0);
#pragma unroll
        for (int k = 0; k < CELLS; k++) {
            /* As on the host, truths give 1, and a sum of negative zeros is positive. */
            if constexpr (std::is_integral_v<V>)
                cell[k] = of_truths ? cell[k] != 0 : cell[k];
            else if (!bare && of.op == HPF_SUM)
                cell[k] = combine(HPF_SUM, V{}, cell[k]);
            value[k] = {chosen >> k & 1 ? cell[k] : of.empty, 0};
            if (!bare && k < count)
                value[k].marks = task.of_states ? marks_of(source + k * step(HPFI_ARG_SOURCE))
                                                : ANY | (segments >> k & 1) * (FIRST | LAST);
        }
    }

    /* `through` ends with the element, and `before` just short of it. */
    __device__ void store(char *to, item before, item through) const
    {
        if (!bare && task.of_states)
            return store_state(to, before);
        const bool continues =
            bare || (before.marks & ANY && !((before.marks ^ through.marks) & LAST));
        const V total = !task.exclusive ? through.total : continues ? before.total : of.empty;
        store_cell(task.how.result_size, to, of.result(total));
    }

    /* Go on from `carry` through the cells of all lanes, and store `count` of this thread's. */
    __device__ void scan_in_turns(item &carry, item (&value)[CELLS], char *to, int count) const
    {
        if (!task.stores) {
            for (item mine : value)
                carry = merged(carry, mine);
            return;
        }
        scan_lanes(value);
#pragma unroll
        for (int k = 0; k < CELLS; k++) {
            const item through = merged(carry, value[k]);
            const item below = task.exclusive ? from_below(through, 1) : through;
            if (k < count)
                store(to + k * step(HPFI_ARG_TARGET), lane ? below : carry, through);
            carry = from_last(through);
        }
    }

    __device__ void scan_adjacent(item &carry, item (&value)[CELLS], char *to, int count) const
    {
        item own[] = {value[0]};

#pragma unroll
        for (int k = 1; k < CELLS; k++)
            own[0] = merged(own[0], value[k]);
        scan_lanes(own);
        const item through = merged(carry, own[0]), below = from_below(through, 1);
        item before = lane ? below : carry;
        carry = from_last(through);
#pragma unroll
        for (int k = 0; k < CELLS && k < count && task.stores; k++) {
            const item next = merged(before, value[k]);
            store(to + k * step(HPFI_ARG_TARGET), before, next);
            before = next;
        }
    }

    /* The loops are as long for all threads, since each needs its whole warp. */
    __device__ void run() const
    {
        int64_t rest = thread_number() >> task.lane_shift;
        const bool idle = rest >= task.lines.trips * task.pieces;
        const int64_t fast = take_trip(rest, task.interleaved ? task.lines.trips : task.pieces);
        const int64_t line = task.interleaved ? fast : rest, piece = task.interleaved ? rest : fast;
        const int64_t first = piece * task.piece_length;
        const int64_t left = idle ? 0 : task.along.count - first;
        const int64_t length = left < task.piece_length ? left : task.piece_length;
        char *state = task.states + (line * task.pieces + piece) * task.state_size;
        const int own = bare ? lane : lane * CELLS;
        offsets at = advanced(advanced({}, task.lines, line), task.along, first + own);
        item carry[] = {{of.empty, 0}};

        if (task.stores && task.states && !idle)
            carry[0] = {load_cell<V>(task.how.result_size, state), marks_of(state)};
        for (int64_t done = 0; done < task.piece_length; done += lanes * CELLS) {
            const int count = cells_below(done + own, bare ? task.lane_shift : 0, length, CELLS);
            char *to = task.at[HPFI_ARG_TARGET] + at.of[HPFI_ARG_TARGET];
            item value[CELLS];
            load(value, at, count);
            at = advanced(at, task.along, lanes * CELLS);
            if constexpr (bare)
                scan_in_turns(carry[0], value, to, count);
            else
                scan_adjacent(carry[0], value, to, count);
        }
        /* A sum's total takes its terms in any order, so each lane has kept its own. */
        if (bare && !task.stores)
            scan_lanes(carry);
        if (!task.stores && !idle && lane == lanes - 1)
            store_state(state, carry[0]);
    }
};

#define SCAN(name, ...)                                                                            \
    KERNEL(4) name(const __grid_constant__ hpfi_scan_args task)                                    \
    {                                                                                              \
        scanner<__VA_ARGS__>(task).run();                                                          \
    }

SCAN(hpfi_scan_integer, int64_t, false)
SCAN(hpfi_scan_float, float, false)
SCAN(hpfi_scan_double, double, false)
SCAN(hpfi_scan_float_complex, pair<float>, false)
SCAN(hpfi_scan_double_complex, pair<double>, false)
SCAN(hpfi_add_up_integer, int64_t, true)
SCAN(hpfi_add_up_float, float, true)
SCAN(hpfi_add_up_double, double, true)
