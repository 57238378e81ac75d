/* Reductions by an hpf_op, and to a location. */
#include "device/ops/reduce.cuh"

template <class V> struct plain {
    using state = V;
    const hpfi_device_operator &how;
    const totals<V> of;
    V total;

    __device__ plain(const hpfi_reduce_args &task) : how(task.how), of(how, how.op), total(of.empty)
    {
    }

    __device__ void take_terms(hpf_op op, const V (&term)[HPFI_RUN_CELLS], unsigned chosen)
    {
#pragma unroll
        for (int k = 0; k < HPFI_RUN_CELLS; k++)
            if (chosen >> k & 1)
                total = combine(op, total, term[k]);
    }

    __device__ void take(const cell_run &cells)
    {
        V term[HPFI_RUN_CELLS];

        cells.load_terms(term);
        const unsigned chosen = cells.chosen();
        if constexpr (std::is_integral_v<V>)
            for (V &truth : term)
                truth = how.counts ? truth != 0 : truth;
        /* The commonest operation gets code of its own. */
        if (of.op == HPF_SUM)
            take_terms(HPF_SUM, term, chosen);
        else
            take_terms(of.op, term, chosen);
    }

    __device__ V taken() const
    {
        return total;
    }

    __device__ void merge(V &earlier, V later) const
    {
        earlier = of.merged(earlier, later);
    }

    __device__ V load(const char *at) const
    {
        return load_cell<V>(how.result_size, at);
    }

    __device__ void store(char *at, V value) const
    {
        store_cell(how.result_size, at, value);
    }

    __device__ void finish(char *at, V value) const
    {
        store(at, of.result(value));
    }
};

REDUCTION(hpfi_reduce_integer, 4, plain<int64_t>)
REDUCTION(hpfi_reduce_float, 4, plain<float>)
REDUCTION(hpfi_reduce_double, 4, plain<double>)
REDUCTION(hpfi_reduce_float_complex, 3, plain<pair<float>>)
REDUCTION(hpfi_reduce_double_complex, 2, plain<pair<double>>)

/* An hpfi_location. */
struct location {
    int64_t number, bits;
};

/* It works on the bits of the elements, so one kernel serves all types. */
struct locator {
    using state = location;
    const hpfi_reduce_args &task;
    const bool seeks;
    int parts = 1, size;
    int64_t magnitude_bits = 0, infinity = 0; /* of reals */
    int64_t best_rank = 0, best_number = -1, best_bits = 0;

    __device__ locator(const hpfi_reduce_args &task) : task(task), seeks(task.how.op == HPF_COPY)
    {
        const hpf_type type = task.how.type;

        parts += type == HPF_FLOAT_COMPLEX || type == HPF_DOUBLE_COMPLEX;
        size = task.how.size / parts;
        if (parts == 2 || type == HPF_FLOAT || type == HPF_DOUBLE) {
            magnitude_bits = size == sizeof(float) ? INT32_MAX : INT64_MAX;
            infinity = size == sizeof(float) ? 0x7f800000 : 0x7ff0000000000000;
        }
    }

    /* The higher the better. The zeros tie, and NaNs are below all numbers. */
    __device__ int64_t rank(int64_t bits) const
    {
        const int64_t flipped = bits ^ -int64_t(task.how.op == HPF_MIN);
        const int64_t magnitude = bits & magnitude_bits;

        if (!infinity)
            return flipped;
        return magnitude > infinity ? INT64_MIN : flipped < 0 ? -magnitude : magnitude;
    }

    __device__ bool beats(int64_t rank, int64_t number, int64_t other, int64_t other_number) const
    {
        return rank > other || (rank == other && (number > other_number) == task.last);
    }

    /* Those of the chosen cells that equal what is sought. */
    __device__ unsigned matches(const cell_run &cells, unsigned chosen) const
    {
#pragma unroll 1
        for (int p = 0; p < parts; p++) {
            const int64_t sought = rank(load_cell<int64_t>(
                size, reinterpret_cast<const char *>(task.how.identity) + p * size));
            int64_t bits[HPFI_RUN_CELLS];
            load_cells(bits, size, cells.at(HPFI_ARG_SOURCE) + p * size,
                       cells.step(HPFI_ARG_SOURCE), cells.count);
#pragma unroll
            for (int k = 0; k < HPFI_RUN_CELLS; k++)
                chosen &= ~(unsigned(rank(bits[k]) != sought) << k);
            if (infinity && sought == INT64_MIN)
                return 0;
        }
        return chosen;
    }

    /* Those that have the highest rank, which `top` receives; none if it is below the best. */
    __device__ unsigned leaders(const cell_run &cells, unsigned chosen, int64_t &top) const
    {
        int64_t ranks[HPFI_RUN_CELLS];

        load_cells(ranks, size, cells.at(HPFI_ARG_SOURCE), cells.step(HPFI_ARG_SOURCE),
                   cells.count);
        top = INT64_MIN;
#pragma unroll
        for (int k = 0; k < HPFI_RUN_CELLS; k++) {
            ranks[k] = rank(ranks[k]);
            top = chosen >> k & 1 && ranks[k] > top ? ranks[k] : top;
        }
        if (best_number >= 0 && top < best_rank)
            return 0;
#pragma unroll
        for (int k = 0; k < HPFI_RUN_CELLS; k++)
            chosen &= ~(unsigned(ranks[k] != top) << k);
        return chosen;
    }

    __device__ void take(const cell_run &cells)
    {
        int64_t top = 0;
        const unsigned chosen = cells.chosen();
        const unsigned found = seeks ? matches(cells, chosen) : leaders(cells, chosen, top);

        if (!found)
            return;
        const int k = task.last ? 31 - __clz(found) : __ffs(found) - 1;
        const int64_t number = cells.first.of[HPFI_ARG_TARGET] + k * cells.step(HPFI_ARG_TARGET);
        if (best_number >= 0 && !beats(top, number, best_rank, best_number))
            return;
        best_rank = top;
        best_number = number;
        if (!seeks)
            best_bits = load_cell<int64_t>(size, cells.at(HPFI_ARG_SOURCE) +
                                                     k * cells.step(HPFI_ARG_SOURCE));
    }

    __device__ location taken() const
    {
        if (best_number < 0)
            return {};
        return {
            1 + (task.positions ? task.positions[best_number] : task.first_position + best_number),
            best_bits};
    }

    __device__ void merge(location &best, location other) const
    {
        if (other.number &&
            (!best.number || beats(rank(other.bits), other.number, rank(best.bits), best.number)))
            best = other;
    }

    __device__ location load(const char *at) const
    {
        return *reinterpret_cast<const location *>(at);
    }

    __device__ void store(char *at, location best) const
    {
        *reinterpret_cast<location *>(at) = best;
    }

    __device__ void finish(char *at, location best) const
    {
        store_cell(task.how.result_size, at, best.number);
    }
};

REDUCTION(hpfi_locate, 4, locator)
