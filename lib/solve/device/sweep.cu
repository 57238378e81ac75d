/* A thread takes one part, real or imaginary, of one line. */
#include "solve/device/device.cuh"

/* Rows that are loaded together, since there may be too few lines to hide the memory's latency. */
enum { AT_ONCE = 8 };

struct sweep_task {
    hpfs_factors factors;
    bool down, up;
    int parts, across; /* of an element, and the dimensions that number the lines */
    hpf_index threads;
    hpfs_block x, b, ends;
};

template <class Real> struct line {
    char *x, *b, *ends;
    const Real *entries;

    __device__ Real &x_at(const sweep_task &t, hpf_index k) const
    {
        return *(Real *)(x + k * t.x.stride[t.across]);
    }
    __device__ Real &end(const sweep_task &t, int side, hpf_index row) const
    {
        return *(Real *)(ends + row * t.ends.stride[1] + side * t.ends.stride[2]);
    }
    __device__ Real entry(const sweep_task &t, hpf_index k, int table) const
    {
        return __ldg(entries + (k * t.factors.tables + table) * t.factors.lines);
    }
};

/* A row's value and its entries of the tables, as one sweep needs them. */
template <class Real, int WIDTH> struct row {
    Real value, near[WIDTH + 1], left[WIDTH + 1];

    __device__ void load(const sweep_task &t, const line<Real> &l, hpf_index k, hpfs_table band,
                         hpfs_table fill)
    {
#pragma unroll
        for (int j = 0; j < WIDTH; j++) {
            near[j] = l.entry(t, k, 1 + band * WIDTH + j);
            left[j] = t.factors.has_left ? l.entry(t, k, 1 + fill * WIDTH + j) : 0;
        }
    }
};

template <class Real, int WIDTH> static __device__ void push(Real (&latest)[WIDTH + 1], Real value)
{
#pragma unroll
    for (int j = WIDTH; j > 0; j--)
        latest[j] = latest[j - 1];
    latest[0] = value;
}

template <class Real, int WIDTH>
static __device__ void go_down(const sweep_task &t, const line<Real> &l)
{
    const hpfs_factors &f = t.factors;
    Real latest[WIDTH + 1] = {}, left[WIDTH + 1] = {};

    for (hpf_index first = 0; first < f.rows; first += AT_ONCE) {
        row<Real, WIDTH> rows[AT_ONCE];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            const hpf_index k = min(first + i, f.rows - 1);
            rows[i].value = *(const Real *)(l.b + k * t.b.stride[t.across]) * l.entry(t, k, 0);
            rows[i].load(t, l, k, HPFS_LOWER, HPFS_LEFT_ROW);
        }
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            const hpf_index k = first + i;
            Real y = rows[i].value;
            for (int j = 0; j < WIDTH; j++)
                y -= rows[i].near[j] * latest[j];
            for (int j = 0; j < WIDTH; j++)
                left[j] -= k < f.interior ? rows[i].left[j] * y : 0;
            push<Real, WIDTH>(latest, y);
            if (k < f.rows)
                l.x_at(t, k) = y;
            if (k < f.rows && k >= f.interior)
                l.end(t, 1, k - f.interior) = y;
        }
    }
#pragma unroll
    for (int j = 0; j < WIDTH; j++)
        if (f.interior < f.rows)
            l.end(t, 0, j) = left[j];
}

template <class Real, int WIDTH>
static __device__ void go_up(const sweep_task &t, const line<Real> &l)
{
    const hpfs_factors &f = t.factors;
    Real latest[WIDTH + 1] = {}, left[WIDTH + 1] = {};

#pragma unroll
    for (int j = 0; j < WIDTH; j++)
        if (f.interior < f.rows) {
            l.x_at(t, f.interior + j) = latest[j] = l.end(t, 1, j);
            left[j] = f.has_left ? l.end(t, 0, j) : 0;
        }
    for (hpf_index last = f.interior - 1; last >= 0; last -= AT_ONCE) {
        row<Real, WIDTH> rows[AT_ONCE];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            const hpf_index k = max(last - i, (hpf_index)0);
            rows[i].value = l.x_at(t, k);
            rows[i].load(t, l, k, HPFS_UPPER, HPFS_LEFT_COLUMN);
        }
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            Real x = rows[i].value;
            for (int j = 0; j < WIDTH; j++)
                x -= rows[i].near[j] * latest[j] + rows[i].left[j] * left[j];
            push<Real, WIDTH>(latest, x);
            if (last - i >= 0)
                l.x_at(t, last - i) = x;
        }
    }
}

template <class Real, int WIDTH>
static __global__ void sweep_lines(const __grid_constant__ sweep_task t)
{
    HPFS_FOR_THREADS(thread, t.threads)
    {
        const hpf_index number = thread / t.parts;
        const ptrdiff_t part = thread % t.parts * (ptrdiff_t)sizeof(Real);
        line<Real> l = {t.x.data + part, t.b.data + part,
                        t.ends.data + number * t.ends.stride[0] + part,
                        (const Real *)t.factors.entries + (t.factors.shared ? 0 : number)};
        hpf_index rest = number;
        for (int d = 0; d < t.across; rest /= t.x.count[d++]) {
            l.x += rest % t.x.count[d] * t.x.stride[d];
            l.b += rest % t.x.count[d] * t.b.stride[d];
        }
        if (t.down)
            go_down<Real, WIDTH>(t, l);
        if (t.up)
            go_up<Real, WIDTH>(t, l);
    }
}

void hpfs_device_sweep(hpfs_backend *backend, const hpfs_sweep *sweep)
{
    static void (*const kernels[2][HPFS_WIDEST + 1])(sweep_task) = {
        {sweep_lines<double, 0>, sweep_lines<double, 1>, sweep_lines<double, 2>,
         sweep_lines<double, 3>},
        {sweep_lines<float, 0>, sweep_lines<float, 1>, sweep_lines<float, 2>,
         sweep_lines<float, 3>}};
    const int parts = hpfs_is_complex(sweep->x.type) ? 2 : 1, across = sweep->x.ndims - 1;
    const hpf_index elements = hpfs_block_elements(&sweep->x);
    hpfs_device *device = hpfs_device_enter(backend);

    if (!device || elements == 0)
        return;
    const hpf_index threads = elements / sweep->x.count[across] * parts;
    hpfs_device_launch(device, kernels[hpfs_is_single(sweep->x.type)][sweep->factors->width],
                       threads,
                       sweep_task{*sweep->factors, sweep->down, sweep->up, parts, across, threads,
                                  sweep->x, sweep->b, sweep->ends});
}
