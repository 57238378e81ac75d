# Serial Fortran with directives, which hpfrt-fc compiles. A module comes before its users.
HPF_IMPLOSION = $(srcdir)/examples/hpf/implosion/scheme.f90 $(srcdir)/examples/hpf/implosion/flow.f90 \
	$(srcdir)/examples/hpf/implosion/capsule.f90 $(srcdir)/examples/hpf/implosion/checks.f90 \
	$(srcdir)/examples/hpf/implosion/implosion.f90
HPF_SHORT_EXAMPLES = examples/hpf/heat examples/hpf/adi examples/hpf/elimination examples/hpf/sparse
EXTRA_DIST += $(HPF_IMPLOSION) examples/hpf/heat.f90 examples/hpf/adi.f90 \
	examples/hpf/elimination.f90 examples/hpf/sparse.f90 test/fc/examples.sh
HPF_SHORT_EXAMPLES += examples/hpf/cube
EXTRA_DIST += examples/hpf/cube.f90

if HAVE_FORTRAN
HPF_COMPILER = tools/fc/hpfrt-fc libhpfrt_fc.la
COMPILE_HPF = $(MKDIR_P) $(@D) && tools/fc/hpfrt-fc --fallback=error $(HOST_CFLAGS) -ffp-contract=off \
	$(FCFLAGS) $(LDFLAGS) -J$(@D) -o $@

examples/hpf/implosion/implosion: $(HPF_IMPLOSION) $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) $(HPF_IMPLOSION)
examples/hpf/heat: examples/hpf/heat.f90 $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) $(srcdir)/$@.f90
examples/hpf/cube: examples/hpf/cube.f90 $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) $(srcdir)/$@.f90
examples/hpf/adi: examples/hpf/adi.f90 $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) $(srcdir)/$@.f90
examples/hpf/elimination: examples/hpf/elimination.f90 $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) $(srcdir)/$@.f90
examples/hpf/sparse: examples/hpf/sparse.f90 $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) $(srcdir)/$@.f90

noinst_SCRIPTS = $(HPF_SHORT_EXAMPLES) examples/hpf/implosion/implosion
CLEANFILES += $(noinst_SCRIPTS) examples/hpf/implosion/*.mod examples/hpf/implosion/*.hpfmod
TESTS += test/fc/examples.sh
endif

EXTRA_DIST += examples/hpf/himeno.f90 test/device/translated.sh
if HAVE_FORTRAN
HPF_SHORT_EXAMPLES += examples/hpf/himeno
examples/hpf/himeno: examples/hpf/himeno.f90 $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) $(srcdir)/$@.f90

# The same sources for a GPU.
TESTS += test/device/translated.sh
if HAVE_OFFLOAD
HPF_FOR_GPU = test/device/himeno-hpf-openacc test/device/himeno-hpf-target \
	test/device/implosion-hpf-openacc
check_SCRIPTS = $(HPF_FOR_GPU)
CLEANFILES += $(HPF_FOR_GPU) test/device/*.hpfmod
test/device/himeno-hpf-openacc: examples/hpf/himeno.f90 $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) --nest=openacc $(srcdir)/examples/hpf/himeno.f90
test/device/himeno-hpf-target: examples/hpf/himeno.f90 $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) --nest=target $(srcdir)/examples/hpf/himeno.f90
test/device/implosion-hpf-openacc: $(HPF_IMPLOSION) $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) --nest=openacc $(HPF_IMPLOSION)
endif
endif

# The same compiler takes XcalableMP.
EXTRA_DIST += examples/xmp/wave.f90 test/fc/xmp.sh test/fc/xmp
if HAVE_FORTRAN
HPF_SHORT_EXAMPLES += examples/xmp/wave
examples/xmp/wave: examples/xmp/wave.f90 $(HPF_COMPILER)
	$(AM_V_GEN)$(COMPILE_HPF) $(srcdir)/$@.f90
TESTS += test/fc/xmp.sh
endif
