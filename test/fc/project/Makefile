project: field.o main.o plain.o scale.o
	$(FC) -o $@ $^
main.o: field.o
field.o: field.F90
	$(FC) -DSIZE=9 -c $<
plain.o: plain.f90
	$(MPIFC) -c $<
%.o: %.f90
	$(FC) -w -c $<
