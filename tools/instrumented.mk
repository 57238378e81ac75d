# Instrumented programs in a folder of their own, beside the ordinary build and from its lists of
# sources. tools/check-sanitizers and tools/fuzz set OUT, COMPILER and FLAGS.
include Makefile

objects_of = $(patsubst %.c,$(OUT)/%.o,$(sort $(filter %.c,$(1))))
setting = $($(subst /,_,$(1))_$(2))
solver_sources = $(if $(filter %/libsolve.la,$(call setting,$(1),LDADD)),$(SOLVE_SOURCES))
without_core = $(filter-out %.la,$(1))

$(OUT)/%.o: %.c
	@mkdir -p $(@D)
	$(COMPILER) -std=c11 $(filter -DHAVE_%,$(DEFS)) $(lib_libcore_la_CPPFLAGS) $(CHECK_CFLAGS) \
		-I$(srcdir)/test -I$(srcdir)/examples -I$(srcdir)/tools/fc -ffp-contract=off $(FLAGS) \
		$(if $(filter lib/%,$*),$(LIBRARY_FLAGS)) -MMD -c -o $@ $<

# A nest gets packed boxes only if the optimiser drops a load, which the sanitizers' checks keep alive.
# So these kernels are compiled plainly, and the library's packed boxes are reached.
$(OUT)/test/parallel/loop_boxes.o: override FLAGS += -O1 -fno-sanitize=all

-include $(shell find $(OUT) -name '*.d' 2>/dev/null)

CORE = $(call objects_of,$(lib_libcore_la_SOURCES) lib/device/no_image.c)

.SECONDARY:
.SECONDEXPANSION:
$(addprefix $(OUT)/,$(check_PROGRAMS)): $(OUT)/%: Makefile $(CORE) \
		$$(call objects_of,$$(call setting,$$*,SOURCES) $$(call solver_sources,$$*))
	$(COMPILER) $(FLAGS) $(LIBRARY_FLAGS) -o $@ $(filter %.o,$^) \
		$(filter -Wl%,$(call setting,$*,LDFLAGS)) \
		$(call without_core,$(call setting,$*,LDADD)) $(lib_libcore_la_LIBADD) $(FFTW_LIBS)

# The translator and its libraries, laid out as in a build folder, so that its tests can run in OUT.
$(OUT)/tools/fc/main.o: override FLAGS += $(FC_PLACES)
$(OUT)/lib/fc/%.o: override FLAGS += $(DESCRIPTOR_CPPFLAGS)
$(OUT)/tools/fc/hpfrt-fc: $(call objects_of,$(FC_SOURCES)) | $(OUT)/.libs/libhpfrt_fc.so
	$(COMPILER) $(FLAGS) -o $@ $^

$(OUT)/.libs/libhpfrt.so: $(CORE)
	@mkdir -p $(@D)
	$(COMPILER) $(FLAGS) $(LIBRARY_FLAGS) -shared -o $@ $^ $(lib_libcore_la_LIBADD)

$(OUT)/.libs/libhpfrt_fc.so: $(filter %.f90,$(libhpfrt_fc_la_SOURCES)) \
		$(call objects_of,$(libhpfrt_fc_la_SOURCES)) | $(OUT)/.libs/libhpfrt.so
	$(MPIFC) $(FLAGS) -J$(OUT)/lib/fc -shared -o $@ $^ -lgcov -L$(@D) -Wl,-rpath,'$$ORIGIN' -lhpfrt

# A fuzzer links only its reader, and no OpenMP.
BASE = $(filter-out %/threads.c,$(filter lib/base/%,$(lib_libcore_la_SOURCES)))
READS_mapping = $(BASE) $(filter lib/map/%,$(lib_libcore_la_SOURCES))
READS_npy = $(BASE) lib/io/npy_header.c
READS_netcdf = $(BASE) lib/io/netcdf/header.c
READS_tuning = $(BASE) lib/tune/file_format.c
READS_deck = examples/cloverleaf/deck.c examples/cloverleaf/words.c
READS_template = $(filter tools/fc/base/% tools/fc/template/%,$(FC_SOURCES))
READS_fortran = $(filter-out %/main.c,$(FC_SOURCES))
# hpfrt/file.h declares a call with one of MPI's types.
$(OUT)/lib/io/npy_header.o $(OUT)/test/fuzz/npy.o: override FLAGS += $(filter -I%,$(shell $(MPICC) -show))

$(OUT)/fuzz-%: $(OUT)/test/fuzz/%.o $$(call objects_of,$$(READS_$$*))
	$(COMPILER) $(FLAGS) -fsanitize=fuzzer -o $@ $^ -lm
