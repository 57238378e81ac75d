/* cuFFT works on the arrays themselves where it can describe their lines, and takes up to three
 * passes at once. Any other pass copies its lines to a buffer and back, with its two products. */
#include "solve/device/cufft_plans.cuh"

#include <stdlib.h>

struct device_plans {
    hpfs_cufft_plans cufft;
    hpfs_term *terms[HPF_MAX_DIMS][2]; /* before and after each pass */
};

hpf_status hpfs_device_plan(hpfs_backend *backend, hpfs_transform *transform)
{
    hpf_status status = hpfs_cufft_load();

    if (status != HPF_SUCCESS)
        return status;
    device_plans *plans = (device_plans *)(transform->state = calloc(1, sizeof *plans));
    if (!plans)
        return hpfs_device_report(HPF_ERR_NOMEM, "out of memory");
    for (int i = 0; i < 2 * transform->passes; i++) {
        const hpfs_product &product =
            i % 2 ? transform->pass[i / 2].after : transform->pass[i / 2].before;
        hpfs_term *&terms = plans->terms[i / 2][i % 2];
        if (product.term && (terms = (hpfs_term *)backend->allocate(backend, product.count,
                                                                    sizeof *terms, &status)))
            backend->upload(backend, terms, product.term, (size_t)product.count * sizeof *terms);
    }
    return status;
}

void hpfs_device_unplan(hpfs_backend *backend, hpfs_transform *transform)
{
    device_plans *plans = (device_plans *)transform->state;

    for (int i = 0; i < 2 * transform->passes; i++)
        backend->release(backend, plans->terms[i / 2][i % 2]);
    hpfs_cufft_free(&plans->cufft);
    free(plans);
}

/* ---- On the arrays themselves. */

/* The dimensions of some passes and the others, each the fastest first. */
struct pass_group {
    int rank, dim[3];
    int others, other[HPF_MAX_DIMS];
};

/* The passes' strides must divide each other, and the other dimensions be evenly spaced as one. */
static bool describe_side(const hpfs_block &block, const pass_group &g, hpfs_batch_side *side)
{
    const ptrdiff_t size = hpfs_size(block.type), aligned = 2 * hpfs_real_size(block.type);
    const int slowest = g.dim[g.rank - 1];

    side->stride = block.stride[g.dim[0]] / size;
    if ((uintptr_t)block.data % aligned || side->stride < 1 ||
        ((size < aligned || g.rank > 1) && side->stride != 1))
        return false;
    for (int i = 1; i < g.rank; i++) {
        const ptrdiff_t stride = block.stride[g.dim[i]], inner = block.stride[g.dim[i - 1]];
        side->embed[g.rank - i] = stride / inner;
        if (stride % aligned || stride % inner || stride / inner < block.count[g.dim[i - 1]])
            return false;
    }
    side->embed[0] = block.count[slowest];
    const ptrdiff_t whole =
        hpfs_divide_up(block.stride[slowest] * block.count[slowest], aligned) * aligned;
    const ptrdiff_t apart = g.others ? block.stride[g.other[0]] : whole;
    side->distance = apart / size;
    for (int i = 1; i < g.others; i++)
        if (block.stride[g.other[i]] != block.stride[g.other[i - 1]] * block.count[g.other[i - 1]])
            return false;
    return apart > 0 && apart % aligned == 0;
}

static bool describe_group(const hpfs_transform *transform, int first, int rank,
                           const hpfs_block &to, const hpfs_block &from, bool expendable,
                           hpfs_batch *batch)
{
    const hpfs_pass *pass = &transform->pass[first];
    const bool forward = pass->dft == HPFS_FORWARD || pass->dft == HPFS_REAL_TO_COMPLEX;
    pass_group g = {rank, {}, 0, {}};
    unsigned taken = 0;

    *batch = {pass[forward ? 0 : rank - 1].dft, transform->single, rank, {}, 1, {}, {}};
    for (int i = 0; i < rank; i++) {
        const hpfs_pass &one = pass[forward ? i : rank - 1 - i];
        if (one.after.form != HPFS_AS_IS || one.length == 1)
            return false;
        batch->length[rank - 1 - i] = one.length;
        g.dim[i] = one.dim;
        taken |= 1U << one.dim;
    }
    for (int d; (d = hpfs_block_fastest(&from, taken)) >= 0; taken |= 1U << d) {
        g.other[g.others++] = d;
        batch->count *= from.count[d];
    }
    return (expendable || batch->dft != HPFS_COMPLEX_TO_REAL) &&
           describe_side(from, g, &batch->in) && describe_side(to, g, &batch->out);
}

/* ---- Through the buffer. */

struct multiply_task {
    hpfs_walk walk;
    const hpfs_term *terms; /* NULL to copy */
    int along, across;      /* dimensions: the lines', and that in which they are paired, or -1 */
    hpf_index pairs;        /* a line after these has no partner */
    ptrdiff_t step;         /* along the source's lines */
    ptrdiff_t to_imaginary, from_imaginary; /* 0 if there is no such part */
    bool to_array;
};

template <class Real> static __global__ void multiply(const __grid_constant__ multiply_task task)
{
    HPFS_FOR_THREADS(number, task.walk.elements)
    {
        char *to = task.walk.to;
        const char *from = task.walk.from;
        hpf_index j = 0;
        bool alone = false;
        hpfs_walk_to(task.walk, number, [&](int position, hpf_index i) {
            const int dim = task.walk.dim[position];
            to += i * task.walk.to_stride[position];
            from += dim == task.along ? 0 : i * task.walk.from_stride[position];
            j = dim == task.along ? i : j;
            alone |= dim == task.across && i == task.pairs;
        });
        const ptrdiff_t from_imaginary = alone && !task.to_array ? 0 : task.from_imaginary;
        const auto load = [&](hpf_index at, Real *im) {
            *im = *(const Real *)(from + at * task.step + from_imaginary);
            return *(const Real *)(from + at * task.step);
        };
        Real re = 0, im = 0;
        if (!task.terms)
            re = load(j, &im);
        for (int i = 0; task.terms && i < 2; i++) {
            const Real by_re = (Real)task.terms[j].by[i][0], by_im = (Real)task.terms[j].by[i][1];
            if (i == 1 && by_re == 0 && by_im == 0)
                break;
            Real x_im;
            const Real x_re = load(task.terms[j].from[i], &x_im);
            re += by_re * x_re - by_im * x_im;
            im += by_re * x_im + by_im * x_re;
        }
        if (task.to_imaginary != 0 && !(alone && task.to_array))
            *(Real *)(to + task.to_imaginary) = im;
        *(Real *)to = re;
    }
}

/* The lines of a pass as the buffer holds them. If `across` is not -1, they are in pairs. */
struct buffered {
    hpfs_block lines; /* their counts, and the array's strides */
    int along, across;
    hpf_index count;
    bool as_rows;
};

/* `length` points for each line, and the lines in the order of the array's storage. */
static hpfs_block in_buffer(const buffered &b, char *data, hpf_index length, bool is_complex)
{
    hpfs_block block = b.lines;
    unsigned taken = 1U << b.along;

    block.data = data;
    block.type = is_complex                   ? hpfs_complex_of(block.type)
                 : hpfs_is_single(block.type) ? HPF_FLOAT
                                              : HPF_DOUBLE;
    ptrdiff_t stride = hpfs_size(block.type) * (b.as_rows ? length : 1);
    block.stride[b.along] = hpfs_size(block.type) * (b.as_rows ? 1 : b.count);
    for (int d; (d = hpfs_block_fastest(&b.lines, taken)) >= 0; taken |= 1U << d) {
        block.stride[d] = stride;
        stride *= block.count[d];
    }
    return block;
}

static void run_product(hpfs_device *device, const buffered &b, const hpfs_block &given,
                        hpfs_block buffer, const hpfs_product &product, const hpfs_term *terms,
                        bool to_array)
{
    const ptrdiff_t real = hpfs_real_size(given.type);
    const ptrdiff_t in_array = hpfs_is_complex(given.type) ? real
                               : b.across < 0              ? 0
                                                           : given.stride[b.across];
    const ptrdiff_t in_buffer = hpfs_is_complex(buffer.type) ? real : 0;
    hpfs_block array = given;

    if (b.across >= 0) {
        array.count[b.across] = buffer.count[b.across];
        array.stride[b.across] *= 2;
    }
    array.count[b.along] = buffer.count[b.along] = product.count;
    const multiply_task task = {to_array ? hpfs_walk_of(array, buffer, given)
                                         : hpfs_walk_of(buffer, array, given),
                                terms,
                                b.along,
                                b.across,
                                b.across < 0 ? 0 : given.count[b.across] / 2,
                                (to_array ? buffer : array).stride[b.along],
                                to_array ? in_array : in_buffer,
                                to_array ? in_buffer : in_array,
                                to_array};
    hpfs_device_launch(device, real == 4 ? multiply<float> : multiply<double>, task.walk.elements,
                       task);
}

static void run_buffered(hpfs_device *device, hpfs_transform *transform, int p,
                         const hpfs_block &to, const hpfs_block &from)
{
    device_plans *plans = (device_plans *)transform->state;
    const hpfs_pass &pass = transform->pass[p];
    const bool from_reals = pass.dft == HPFS_REAL_TO_COMPLEX,
               to_reals = pass.dft == HPFS_COMPLEX_TO_REAL;
    const int nearest = hpfs_block_fastest(&from, 1U << pass.dim);
    const bool paired =
        !hpfs_is_complex(from.type) && !from_reals && nearest >= 0 && transform->may_pair[nearest];
    buffered b = {from, pass.dim, paired ? nearest : -1, 0,
                  from_reals || to_reals || nearest < 0 ||
                      hpfs_block_fastest(&from, 0) == pass.dim};

    if (paired)
        b.lines.count[nearest] = hpfs_divide_up(from.count[nearest], 2);
    b.count = hpfs_block_elements(&b.lines) / from.count[pass.dim];
    /* Real rows are padded to the length of their transforms, and done in place. */
    const hpf_index length = from_reals || to_reals ? pass.length / 2 + 1 : pass.length;
    const size_t bytes = (size_t)(b.count * length * 2 * hpfs_real_size(from.type));
    char *data = hpfs_device_reserve(device, &device->lines, bytes);
    if (!data)
        return;
    const hpfs_block complexes = in_buffer(b, data, length, true),
                     reals = in_buffer(b, data, 2 * length, false);
    const hpfs_batch_side of_complexes = {
        {length}, b.as_rows ? 1 : b.count, b.as_rows ? length : 1};
    const hpfs_batch_side of_reals = {{2 * length}, 1, 2 * length};
    if (pass.length == 1)
        hpfs_device_check(device, cudaMemsetAsync(data, 0, bytes, device->stream), "clear memory");
    run_product(device, b, from, from_reals ? reals : complexes, pass.before, plans->terms[p][0],
                false);
    if (pass.length > 1)
        hpfs_cufft_run(device, &plans->cufft,
                       {pass.dft,
                        transform->single,
                        1,
                        {pass.length},
                        b.count,
                        from_reals ? of_reals : of_complexes,
                        to_reals ? of_reals : of_complexes},
                       data, data);
    run_product(device, b, to, to_reals ? reals : complexes, pass.after, plans->terms[p][1], true);
}

void hpfs_device_transform(hpfs_backend *backend, hpfs_transform *transform, const hpfs_block *to,
                           const hpfs_block *between, const hpfs_block *from,
                           const hpfs_filter *filter)
{
    hpfs_device *device = hpfs_device_enter(backend);
    const int passes = transform->passes;

    if (!device || hpfs_block_elements(to) == 0)
        return;
    if (filter || passes == 0) {
        hpfs_device_filter(device, passes ? *between : *to, *from,
                           filter ? *filter : hpfs_filter{1, {}, {}}, false);
        from = between;
    }
    for (int first = 0, rank = 0; first < passes; first += rank, from = between) {
        const auto target = [&] { return first + rank == passes ? to : between; };
        hpfs_batch batch;
        for (rank = (int)hpfs_least(passes - first, 3); rank > 0; rank--)
            if (describe_group(transform, first, rank, *target(), *from,
                               from->data == between->data, &batch))
                break;
        if (rank > 0) {
            hpfs_cufft_run(device, &((device_plans *)transform->state)->cufft, batch,
                           target()->data, from->data);
        } else {
            rank = 1;
            run_buffered(device, transform, first, *target(), *from);
        }
    }
}
