/* The built-in directive sets. --print-nest shows them, as a start for one's own. */
#include "template/template.h"

/* gcc's tables of offloaded code are not position-independent, and a GPU lacks the guards that some
 * systems turn on. */
#define OFFLOAD                                                                                    \
    "-no-pie -fno-stack-protector -fcf-protection=none\n"                                          \
    "-foffload-options=nvptx-none=-misa=sm_75 "                                                    \
    "-foffload-options=-lgfortran -foffload-options=-lm -foffload-options=-latomic\n"

static const char serial[] = "[nest]\n"
                             "{loops}\n";

static const char openmp[] =
    "[options]\n"
    "-fopenmp\n"
    "[threads]\n"
    "own\n"
    "[nest]\n"
    "!$omp parallel do collapse({depth-1}) private({private}) reduction({reductions})\n"
    "{outer loops}\n"
    "!$omp simd private({private}) reduction({reductions})\n"
    "{inner loop}\n"
    "[nest 1]\n"
    "!$omp parallel do private({private}) reduction({reductions})\n"
    "{loops}\n";

/* With gcc 12, deviceptr() of an array whose size varies fails in the second run of a region. Its
 * gangs add up a reduction one at a time, so its own number of them is too large. Its own number
 * of workers is the most that the registers allow, which suits a flat nest. */
#define ACC_CLAUSES                                                                                \
    " num_gangs(1024) if({on_device}) &\n"                                                         \
    "!$acc firstprivate({addresses}) copyin({read}) copy({changed}) reduction({reductions})"

static const char openacc[] =
    "[options]\n"
    "-fopenacc -fcray-pointer " OFFLOAD "[nest]\n"
    "!$acc parallel loop gang worker collapse({depth-1}) num_workers(8)" ACC_CLAUSES "\n"
    "{outer loops}\n"
    "!$acc loop vector private({private}) reduction({reductions})\n"
    "{inner loop}\n"
    "[nest 3]\n"
    "!$acc parallel loop gang worker vector collapse({depth})" ACC_CLAUSES " private({private})\n"
    "{loops}\n"
    "[routine]\n"
    "!$acc routine seq\n"
    "[device]\n"
    "use openacc\n"
    "if ({gpu} >= acc_get_num_devices(acc_device_nvidia)) return\n"
    "call acc_set_device_num({gpu}, acc_device_nvidia)\n"
    "!$acc parallel num_gangs(1) copyout({on_device})\n"
    "{on_device} = acc_on_device(acc_device_nvidia)\n"
    "!$acc end parallel\n";

/* With gcc 12, a form with {addresses}, an inner SIMD loop and more stack is several times as fast,
 * but gives wrong values for test/fc/sets/nests.f90 on a GPU. */
static const char target[] =
    "[options]\n"
    "-fopenmp " OFFLOAD "[stack]\n"
    "# What gcc gives each lane.\n"
    "128\n"
    "[threads]\n"
    "own\n"
    "[nest]\n"
    "!$omp target teams distribute parallel do simd collapse({depth}) if(target: {on_device}) &\n"
    "!$omp is_device_ptr({arrays}) map(to: {read}) map(tofrom: {changed}) private({indices}) "
    "private({private}) reduction({reductions})\n"
    "{loops}\n"
    "[routine]\n"
    "!$omp declare target\n"
    "[device]\n"
    "use omp_lib\n"
    "if ({gpu} >= omp_get_num_devices()) return\n"
    "call omp_set_default_device({gpu})\n"
    "!$omp target map(from: {on_device})\n"
    "{on_device} = .not. omp_is_initial_device()\n"
    "!$omp end target\n";

const char *built_in_template(const char *name)
{
    return same(name, "serial")    ? serial
           : same(name, "openmp")  ? openmp
           : same(name, "openacc") ? openacc
           : same(name, "target")  ? target
                                   : NULL;
}
