/* A file of kernels is compiled for the host, and again by nvcc. Each build exports one table. */
#ifndef HPFS_ITERATIVE_KERNEL_H
#define HPFS_ITERATIVE_KERNEL_H

#include "hpfrt/kernel.h"

#ifdef __CUDACC__
#define HPFS_KERNEL(name) static void name(const hpf_box *box)
#define HPFS_TABLE(type, name) extern "C" const type name##_device
#else
#include "kernel/clones.h"
#define HPFS_KERNEL(name) HPFI_CLONED static void name(const hpf_box *box)
#define HPFS_TABLE(type, name) const type name
#endif

/* Without CUDA no array is on a device. */
#ifdef HAVE_CUDA
#define HPFS_TABLE_FOR(memory, name) ((memory) == HPF_DEVICE ? &name##_device : &(name))
#else
#define HPFS_TABLE_FOR(memory, name) (&(name))
#endif

#endif
