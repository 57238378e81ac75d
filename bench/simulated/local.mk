# tools/simulate builds these, with SimGrid's compiler.
EXTRA_DIST += tools/simulate bench/simulated/build.mk bench/simulated/cluster.xml \
	bench/simulated/main.c bench/simulated/cost.c bench/simulated/hollow.c \
	bench/simulated/hollow.h
