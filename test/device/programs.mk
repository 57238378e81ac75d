TESTS += test/device/programs.sh test/device/programs-absent.sh test/device/offload.sh
EXTRA_DIST += test/device/programs.sh test/device/programs-absent.sh test/device/offload.sh

# The programs again, with OpenACC or OpenMP target regions as the kernels of --device.
if HAVE_OFFLOAD
check_PROGRAMS += test/device/cloverleaf-openacc test/device/cloverleaf-target
check_PROGRAMS += test/device/himeno-openacc test/device/himeno-target
check_PROGRAMS += test/device/impact3d-openacc test/device/impact3d-target
endif
# gcc 12 takes either -fopenacc or -fopenmp in code that it offloads.
OFFLOAD_CFLAGS = -std=c11 $(WARNINGS) -O2 -fno-math-errno -ffp-contract=off -I$(srcdir)/examples
OFFLOAD_CFLAGS += $(OFFLOAD_FLAGS) -DHPF_NEST_SUFFIX=_device
OFFLOAD_CLOVERLEAF = $(examples_cloverleaf_cloverleaf_OBJECTS) $(LDADD)
OFFLOAD_HIMENO = $(examples_himeno_himeno_OBJECTS) examples/himeno/libjacobi.la $(LDADD)
OFFLOAD_IMPACT3D = $(examples_impact3d_impact3d_OBJECTS) examples/impact3d/libflow.la $(LDADD)

test_device_cloverleaf_openacc_SOURCES = examples/cloverleaf/kernels.c
test_device_cloverleaf_openacc_CFLAGS = $(OFFLOAD_CFLAGS) -fopenacc -DHPF_NEST_OPENACC
test_device_cloverleaf_openacc_LDADD = $(OFFLOAD_CLOVERLEAF)
test_device_cloverleaf_openacc_DEPENDENCIES = examples/cloverleaf/cloverleaf$(EXEEXT)
test_device_cloverleaf_target_SOURCES = examples/cloverleaf/kernels.c
test_device_cloverleaf_target_CFLAGS = $(OFFLOAD_CFLAGS) -fopenmp -DHPF_NEST_OPENMP_TARGET
test_device_cloverleaf_target_LDADD = $(OFFLOAD_CLOVERLEAF)
test_device_cloverleaf_target_DEPENDENCIES = examples/cloverleaf/cloverleaf$(EXEEXT)

test_device_himeno_openacc_SOURCES = examples/himeno/kernels.c
test_device_himeno_openacc_CFLAGS = $(OFFLOAD_CFLAGS) -fopenacc -DHPF_NEST_OPENACC
test_device_himeno_openacc_LDADD = $(OFFLOAD_HIMENO)
test_device_himeno_openacc_DEPENDENCIES = examples/himeno/himeno$(EXEEXT)
test_device_himeno_target_SOURCES = examples/himeno/kernels.c
test_device_himeno_target_CFLAGS = $(OFFLOAD_CFLAGS) -fopenmp -DHPF_NEST_OPENMP_TARGET
test_device_himeno_target_LDADD = $(OFFLOAD_HIMENO)
test_device_himeno_target_DEPENDENCIES = examples/himeno/himeno$(EXEEXT)

test_device_impact3d_openacc_SOURCES = examples/impact3d/kernels.c
test_device_impact3d_openacc_CFLAGS = $(OFFLOAD_CFLAGS) -fopenacc -DHPF_NEST_OPENACC
test_device_impact3d_openacc_LDADD = $(OFFLOAD_IMPACT3D)
test_device_impact3d_openacc_DEPENDENCIES = examples/impact3d/impact3d$(EXEEXT)
test_device_impact3d_target_SOURCES = examples/impact3d/kernels.c
# At -O2, gcc 12's code for it crashes when the driver does not optimise.
test_device_impact3d_target_CFLAGS = $(OFFLOAD_CFLAGS) -O3 -fopenmp -DHPF_NEST_OPENMP_TARGET
test_device_impact3d_target_LDADD = $(OFFLOAD_IMPACT3D)
test_device_impact3d_target_DEPENDENCIES = examples/impact3d/impact3d$(EXEEXT)
