cmakedir = $(libdir)/cmake/hpfrt
cmake_DATA = cmake/hpfrt-config.cmake cmake/hpfrt-config-version.cmake
CLEANFILES += $(cmake_DATA)
EXTRA_DIST += cmake/hpfrt-config.cmake.in cmake/hpfrt-config-version.cmake.in

# Made here because configure leaves ${prefix} in folder names. Programs get their full paths.
$(cmake_DATA): Makefile cmake/hpfrt-config.cmake.in cmake/hpfrt-config-version.cmake.in
	$(AM_V_GEN)$(MKDIR_P) cmake && locate() { test $$# -eq 0 || command -v "$$1"; } && \
	sed -e 's|[@]libdir@|$(libdir)|' -e 's|[@]includedir@|$(includedir)|' \
	    -e 's|[@]PACKAGE_VERSION@|$(PACKAGE_VERSION)|' -e 's|[@]MPI_HEADER@|$(MPI_HEADER)|' \
	    -e 's|[@]PRIVATE_LIBS@|$(PRIVATE_LIBS)|' -e 's|[@]OPENMP_CFLAGS@|$(OPENMP_CFLAGS)|' \
	    -e 's|[@]SOLVE_LIBS@|$(FFTW_LIBS) $(CUDA_RUNTIME)|' \
	    -e 's|[@]KERNEL_FLAGS@|$(NATIVE_CFLAGS) $(EXACT_CFLAGS) $(OPENMP_CFLAGS)|' \
	    -e "s|[@]MPICC@|`locate $(MPICC)`|" -e "s|[@]MPICXX@|`locate $(MPICXX)`|" \
	    -e "s|[@]MPIFC@|`locate $(MPIFC)`|" -e "s|[@]MPIEXEC@|`locate $(MPIEXEC)`|" \
	    $(srcdir)/$@.in >$@.new && mv $@.new $@
