/* The TVD scheme of docs/impact3d.md, for one cell or face at a time.
 *
 * A line of cells passes through four stages. Each takes what earlier stages left for this cell,
 * `now`, and for the one before it along the line, `before`. So at cell n they work on
 *
 *     cell n,   the face between n-1 and n,   cell n-1,   the face between n-2 and n-1,
 *
 * after which cell n-2 has both its fluxes. u is the velocity along the line. Left and right are
 * treated alike down to the rounding, so a flow that starts with a mirror symmetry keeps it
 * exactly.
 *
 * Stages 2 and 4 come in parts. Each part pairs its roots and quotients with work that does not
 * wait for them, since a processor overlaps only a few iterations of a long loop. */
#ifndef EXAMPLES_IMPACT3D_SCHEME_H
#define EXAMPLES_IMPACT3D_SCHEME_H

#include "impact3d/state.h"

#include <hpfrt/kernel.h>
#include <math.h>

/* A batch is the cells that go through a stage together. Each of their values fills a row of the
 * work space, after a margin that holds the last cell of the batch before. */
#if HPF_NEST_ON_DEVICE
enum { MARGIN = 0, BATCH = 1 };
#else
enum { MARGIN = 4, BATCH = 68 };
#endif
enum { ROW = MARGIN + BATCH, WAVES = 5 };

/* clang-format off */
/* Where a cell's values lie in the work space, in the order of the stages. Z_U to Z_H are the
 * velocities and the enthalpy times the root of the density. ALPHA, FLUX_SUM, LIMITED and
 * TWICE_FLUX have a row per wave or field. SIGMA lives only within stage 4. */
enum {
    SIGMA = 0 * ROW,
    ROOT_RHO = 1 * ROW, Z_U = 2 * ROW, Z_V = 3 * ROW, Z_W = 4 * ROW, Z_H = 5 * ROW, P = 6 * ROW,
    FACE_U = 7 * ROW, FACE_V = 8 * ROW, FACE_W = 9 * ROW, FACE_H = 10 * ROW, FACE_C = 11 * ROW,
    ALPHA = 12 * ROW, FLUX_SUM = 17 * ROW,
    HALF_OVER_DELTA = 22 * ROW, DELTA = 23 * ROW, LIMITED = 24 * ROW,
    TWICE_FLUX = 29 * ROW,
    WORK_SPACE = 34 * ROW
};
/* clang-format on */

/* The stages want the momentum along the line first. This field takes the place of f. */
HPF_FUNCTION int turned_field(int f, int axis)
{
    return f == MOMENTUM ? f + axis : f == MOMENTUM + axis ? MOMENTUM : f;
}

/* fmin() and fmax() have rules for NaN that keep gcc from vectorising them. */
HPF_FUNCTION double lesser(double a, double b)
{
    return a < b ? a : b;
}

HPF_FUNCTION double greater(double a, double b)
{
    return a > b ? a : b;
}

/* a * b + c. Spelled out, it rounds alike in vector and scalar code, and on a GPU; left to the
 * compiler, it would not. Without the instruction, fma() is far too slow. */
HPF_FUNCTION double mad(double a, double b, double c)
{
#if defined(FP_FAST_FMA) || HPF_NEST_ON_DEVICE
    return fma(a, b, c);
#else
    return a * b + c;
#endif
}

HPF_FUNCTION double squared_length(double x, double y, double z)
{
    return mad(x, x, mad(y, y, z * z));
}

HPF_FUNCTION double pressure(const double q[FIELDS], double gamma)
{
    return (gamma - 1) * mad(-0.5 * squared_length(q[1], q[2], q[3]), 1 / q[DENSITY], q[ENERGY]);
}

/* max(|u|, |v|, |w|) + c, or infinity where the density or the pressure is not positive. */
HPF_FUNCTION double signal_speed(const double q[FIELDS], double gamma)
{
    /* With the density multiplied through, the root need not wait for the quotient. */
    const double heat = mad(q[ENERGY], q[DENSITY], -0.5 * squared_length(q[1], q[2], q[3]));
    const double momentum = greater(fabs(q[1]), greater(fabs(q[2]), fabs(q[3])));
    const double speed = (momentum + sqrt(gamma * (gamma - 1) * heat)) * (1 / q[DENSITY]);

    return lesser(q[DENSITY], heat) > 0 ? speed : (double)INFINITY;
}

/* Stage 1: Roe's parameter vector and the pressure, from the conserved fields. */
HPF_FUNCTION void find_primitives(double *now, const double q[FIELDS], double gamma)
{
    const double root = sqrt(q[DENSITY]), over_root = root * (1 / q[DENSITY]);
    const double p = pressure(q, gamma);

    now[ROOT_RHO] = root;
    now[Z_U] = q[1] * over_root;
    now[Z_V] = q[2] * over_root;
    now[Z_W] = q[3] * over_root;
    /* A bad pressure becomes a NaN, as a bad density does, for signal_speed() to find. */
    now[Z_H] = p > 0 ? (q[ENERGY] + p) * over_root : (double)NAN;
    now[P] = p;
}

/* The face's density times the jump in a velocity. */
HPF_FUNCTION double weighted_jump(const double *now, const double *before, int row)
{
    return before[ROOT_RHO] * now[row] - now[ROOT_RHO] * before[row];
}

/* Stage 2, first part: Roe's averages, and the strengths of the two shear waves. FACE_C holds the
 * square of c for now. */
HPF_FUNCTION void average_face(double *now, const double *before, double gamma)
{
    const double share = 1 / (before[ROOT_RHO] + now[ROOT_RHO]);
    const double u = (before[Z_U] + now[Z_U]) * share, v = (before[Z_V] + now[Z_V]) * share;
    const double w = (before[Z_W] + now[Z_W]) * share, h = (before[Z_H] + now[Z_H]) * share;
    const double shear_v = weighted_jump(now, before, Z_V);
    const double shear_w = weighted_jump(now, before, Z_W);

    now[ALPHA + 2 * ROW] = shear_v;
    now[ALPHA + 3 * ROW] = shear_w;
    now[FACE_U] = u;
    now[FACE_V] = v;
    now[FACE_W] = w;
    now[FACE_H] = h;
    now[FACE_C] = (gamma - 1) * mad(-0.5, squared_length(u, v, w), h);
}

/* Second part: the speed of sound, the other three strengths, and F(left) + F(right). But for the
 * pressure, F is the parameter vector times its own Z_U. */
HPF_FUNCTION void split_waves(double *now, const double *before)
{
    const double c = sqrt(now[FACE_C]), scale = 0.5 / now[FACE_C];
    double sum[FIELDS];

    for (int f = 0; f < FIELDS; f++)
        sum[f] = before[Z_U] * before[ROOT_RHO + f * ROW] + now[Z_U] * now[ROOT_RHO + f * ROW];
    sum[MOMENTUM] += before[P] + now[P];
    for (int f = 0; f < FIELDS; f++)
        now[FLUX_SUM + f * ROW] = sum[f];

    const double even = (now[P] - before[P]) * scale;
    const double odd = weighted_jump(now, before, Z_U) * scale;
    const double drho = (now[ROOT_RHO] - before[ROOT_RHO]) * (now[ROOT_RHO] + before[ROOT_RHO]);
    now[FACE_C] = c;
    now[ALPHA] = mad(-odd, c, even);
    now[ALPHA + ROW] = mad(-2, even, drho);
    now[ALPHA + 4 * ROW] = mad(odd, c, even);
}

/* Stage 3: minmod, as the median of two strengths and 0. The divider is idle here, so this stage
 * also does a division that the next would have to wait for. */
HPF_FUNCTION void limit_waves(double *now, const double *before)
{
    /* Below this speed the entropy fix rounds off |z|. */
    const double delta = 0.1 * (fabs(now[FACE_U]) + now[FACE_C]);

    now[DELTA] = delta;
    now[HALF_OVER_DELTA] = 0.5 / delta;
    for (int m = 0; m < WAVES; m++) {
        const double a = before[ALPHA + m * ROW], b = now[ALPHA + m * ROW];
        now[LIMITED + m * ROW] = greater(lesser(a, b), lesser(greater(a, b), 0));
    }
}

/* |z|, or the parabola that touches it at delta. */
HPF_FUNCTION double psi(double z, const double *face)
{
    const double short_of_delta = face[DELTA] - lesser(fabs(z), face[DELTA]);
    return mad(short_of_delta * face[HALF_OVER_DELTA], short_of_delta, fabs(z));
}

/* Stage 4 finds the flux through the face that stage 2 described for `before`. Until its end, the
 * rows of TWICE_FLUX hold a value for each wave. */

/* beta over sigma. Where alpha is 0, so is the rise. A GPU is slow to divide 0, and a CPU to
 * branch, so it adds a number that rounding takes from any alpha that matters. */
HPF_FUNCTION double slope(const double *now, const double *before, int m)
{
    const double rise = now[LIMITED + m * ROW] - before[LIMITED + m * ROW];
    const double alpha = before[ALPHA + m * ROW];

    if (HPF_NEST_ON_DEVICE && rise == 0)
        return 0;
    return rise / (alpha + 1e-300);
}

HPF_FUNCTION double sigma_of(double a, const double *face, double lambda)
{
    return 0.5 * mad(-lambda * a, a, psi(a, face));
}

/* The factor of a wave's vector in the flux. */
HPF_FUNCTION double phi_of(const double *now, const double *before, int m, double a, double sigma,
                           double beta_over_sigma)
{
    const double viscosity = psi(mad(sigma, beta_over_sigma, a), before);
    const double limited = before[LIMITED + m * ROW] + now[LIMITED + m * ROW];

    return mad(-viscosity, before[ALPHA + m * ROW], sigma * limited);
}

/* Whether both sound waves are faster than 2 delta. Since |beta| <= |a| / 2, the entropy fix then
 * does not touch them, and a + beta has the sign of a. */
HPF_FUNCTION bool is_subsonic(const double *face)
{
    return 1.5 * fabs(face[FACE_U]) <= face[FACE_C];
}

/* The factor of such a wave needs no division, and only the limited strength upwind. */
HPF_FUNCTION double upwind_phi(double speed, double limited, double alpha, double lambda)
{
    return speed * mad(mad(-lambda, speed, 1), limited, -alpha);
}

/* First part: the slopes of the three waves that move with the gas, and the factors of the sound
 * waves if the face is subsonic. */
HPF_FUNCTION void start_flux(double *now, const double *before, double lambda)
{
    const double u = before[FACE_U], c = before[FACE_C];

    for (int m = 1; m < WAVES - 1; m++)
        now[TWICE_FLUX + m * ROW] = slope(now, before, m);
    now[SIGMA] = sigma_of(u, before, lambda);
    now[TWICE_FLUX] = upwind_phi(c - u, now[LIMITED], before[ALPHA], lambda);
    now[TWICE_FLUX + 4 * ROW] =
        upwind_phi(c + u, before[LIMITED + 4 * ROW], before[ALPHA + 4 * ROW], lambda);
}

/* For a batch with any other face. It leaves the subsonic ones alone, so that a face's bits do not
 * depend on its batch. */
HPF_FUNCTION void mend_sound_waves(double *now, const double *before, double lambda)
{
    for (int m = 0; m < WAVES; m += WAVES - 1) {
        const double a = m == 0 ? before[FACE_U] - before[FACE_C] : before[FACE_U] + before[FACE_C];
        const double sigma = sigma_of(a, before, lambda);
        const double phi = phi_of(now, before, m, a, sigma, slope(now, before, m));
        const double upwind = now[TWICE_FLUX + m * ROW];
        now[TWICE_FLUX + m * ROW] = is_subsonic(before) ? upwind : phi;
    }
}

/* Second part: the factors of those three waves. */
HPF_FUNCTION void weigh_waves(double *now, const double *before)
{
    for (int m = 1; m < WAVES - 1; m++)
        now[TWICE_FLUX + m * ROW] =
            phi_of(now, before, m, before[FACE_U], now[SIGMA], now[TWICE_FLUX + m * ROW]);
}

/* Last part: the sum over the waves, with their vectors' common factors drawn out. */
HPF_FUNCTION void sum_waves(double *now, const double *before)
{
    const double u = before[FACE_U], v = before[FACE_V], w = before[FACE_W];
    double phi[WAVES];

    for (int m = 0; m < WAVES; m++)
        phi[m] = now[TWICE_FLUX + m * ROW];

    const double sound = phi[0] + phi[4], mass = sound + phi[1];
    const double push = before[FACE_C] * (phi[4] - phi[0]);
    const double carried = mad(phi[1], 0.5 * squared_length(u, v, w), mad(phi[2], v, phi[3] * w));
    const double correction[FIELDS] = {mass, mad(mass, u, push), mad(mass, v, phi[2]),
                                       mad(mass, w, phi[3]),
                                       mad(sound, before[FACE_H], push * u) + carried};
    for (int f = 0; f < FIELDS; f++)
        now[TWICE_FLUX + f * ROW] = before[FLUX_SUM + f * ROW] + correction[f];
}

/* One field of cell n-2 after this sweep. */
HPF_FUNCTION double advanced(double value, const double *now, const double *before, int field,
                             double lambda)
{
    const double outflow = now[TWICE_FLUX + field * ROW] - before[TWICE_FLUX + field * ROW];
    return mad(-0.5 * lambda, outflow, value);
}

#endif
