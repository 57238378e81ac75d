# A benchmark takes these as its _CFLAGS and _LDADD, and joins both noinst_PROGRAMS and BENCHMARKS.
BENCH_CFLAGS = $(AM_CFLAGS) -I$(srcdir)/bench
BENCH_LDADD = bench/common/libharness.la $(LDADD)
BENCHMARKS =

noinst_LTLIBRARIES += bench/common/libharness.la
bench_common_libharness_la_SOURCES = bench/common/harness.c bench/common/harness.h \
	bench/common/memory.c
bench_common_libharness_la_CFLAGS = $(BENCH_CFLAGS)
bench_common_libharness_la_LDFLAGS =

# Run each benchmark with its defaults, one at a time, on bound ranks.
BENCH_RANKS = 2
BENCH_LAUNCH = $(MPIEXEC) -n $(BENCH_RANKS) -bind-to core
.PHONY: bench
bench: $(BENCHMARKS)
	@for program in $(BENCHMARKS); do \
	  echo "benchmark = $$program"; \
	  OMP_NUM_THREADS=$${OMP_NUM_THREADS:-1} $(BENCH_LAUNCH) ./$$program $(BENCH_FLAGS) || exit; \
	done

# For the benchmarks with hand-written CUDA. They need a GPU, so they are not in BENCHMARKS.
BENCH_GPU_LDADD = bench/common/gpu.o $(BENCH_LDADD) $(CUDA_RUNTIME)
EXTRA_DIST += bench/common/gpu.cu bench/common/gpu.h
CLEANFILES += bench/common/gpu.o
bench/common/gpu.o: bench/common/gpu.cu bench/common/gpu.h
	$(AM_V_GEN)$(COMPILE_CUDA) $(srcdir)/bench/common/gpu.cu
