# Read after the configured Makefile, for its lists of sources. SimGrid gives each rank its own copy
# of the program but not of a shared library, so libhpfrt is linked in. Optional parts are off.
SIMULATED = build/simulated
SIMULATED_CC = smpicc $(BASE_CFLAGS) $(AM_CPPFLAGS) -I$(srcdir)/lib -DSMPI_NO_OVERRIDE_MALLOC \
	-DHPFI_SIMULATED -MMD -MP

simulated_library = $(filter-out lib/io/hdf5/%,$(filter %.c,$(lib_libcore_la_SOURCES))) \
	lib/device/no_image.c
simulated_program = bench/simulated/main.c bench/simulated/cost.c bench/simulated/hollow.c \
	bench/src/impact3d/by_hand.c \
	bench/common/harness.c examples/common/cli.c examples/common/picture.c \
	$(filter %.c,$(examples_impact3d_libflow_la_SOURCES) $(examples_common_libdevice_la_SOURCES))
simulated_stand_ins = hpfi_copy_run initial_fields hpf_loop_run hpfi_pages_map munmap aligned_alloc \
	bench_alloc free MPI_Is_thread_main
simulated_objects = $(patsubst %.c,$(SIMULATED)/%.o,$(sort $(1)))

$(SIMULATED)/weak: $(call simulated_objects,$(simulated_program)) $(SIMULATED)/libhpfrt.a
	smpicc -s -o $@ $^ $(simulated_stand_ins:%=-Wl,--wrap=%) -Wl,--as-needed \
		$(OPENMP_CFLAGS) $(POPT_LIBS) $(PNG_LIBS) $(filter-out $(HDF5_LIBS),$(lib_libcore_la_LIBADD))

$(SIMULATED)/libhpfrt.a: $(call simulated_objects,$(simulated_library))
	rm -f $@ && $(AR) qcs $@ $^

# The copy kernels are charged by the byte, so their blocks are not counted.
$(SIMULATED)/lib/%.o: $(srcdir)/lib/%.c
	mkdir -p $(@D) && $(SIMULATED_CC) -O1 -ffp-contract=off -fvisibility=hidden \
		$(if $(filter kernel/%,$*),,-fsanitize-coverage=trace-pc) -c -o $@ $<

$(SIMULATED)/%.o: $(srcdir)/%.c
	mkdir -p $(@D) && $(SIMULATED_CC) $(KERNEL_CFLAGS) -DSIMULATED -I$(srcdir)/examples \
		-I$(srcdir)/bench $(POPT_CFLAGS) $(PNG_CFLAGS) -c -o $@ $<

-include $(patsubst %.o,%.d,$(call simulated_objects,$(simulated_library) $(simulated_program)))
