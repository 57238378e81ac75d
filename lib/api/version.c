/* The library's version, and what it was built with. */
#include "device/driver.h"

#include <hpfrt.h>

#define TEXT_OF(number) #number
#define DOTTED(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)
#define RELEASE DOTTED(HPF_VERSION_MAJOR, HPF_VERSION_MINOR, HPF_VERSION_PATCH)

#ifdef __clang__
#define COMPILER_USED "clang " DOTTED(__clang_major__, __clang_minor__, __clang_patchlevel__)
#else
#define COMPILER_USED "gcc " __VERSION__
#endif

#if defined(MPICH_VERSION)
#define MPI_USED "MPICH " MPICH_VERSION
#elif defined(OPEN_MPI)
#define MPI_USED "Open MPI " DOTTED(OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION, OMPI_RELEASE_VERSION)
#else
#define MPI_USED "other"
#endif

#ifdef HAVE_CBLAS_FILE
#define CBLAS_USED HAVE_CBLAS_FILE
#else
#define CBLAS_USED "no"
#endif

#ifdef HAVE_HDF5
#define HDF5_USED "yes"
#else
#define HDF5_USED "no"
#endif

#ifdef HAVE_PAPI
#define PAPI_USED "yes"
#else
#define PAPI_USED "no"
#endif

#define BUILD_INFO(cuda)                                                                           \
    "version = " RELEASE "\ncompiler = " COMPILER_USED "\nmpi = " MPI_USED "\ncblas = " CBLAS_USED \
    "\nhdf5 = " HDF5_USED "\npapi = " PAPI_USED "\ncuda = " cuda "\n"

const char *hpf_version(void)
{
    return RELEASE;
}

const char *hpf_build_info(void)
{
    return hpfi_device_images[0].name ? BUILD_INFO("yes") : BUILD_INFO("no");
}
