# A user's project. LANGUAGES chooses among C, CXX and Fortran, and KINDS among shared and static.
# PROGRAMS may leave some of those languages without a program.
cmake_minimum_required(VERSION 3.13)
project(user ${LANGUAGES})

if(MPI_FIRST)
  find_package(MPI REQUIRED)
endif()
find_package(hpfrt 1.0 REQUIRED)
file(WRITE ${CMAKE_BINARY_DIR}/launcher "${MPIEXEC_EXECUTABLE}")

set(source_C ring.c)
set(source_CXX squares.cpp)
set(source_Fortran squares.f90)
set(library_C hpfrt::hpfrt)
set(library_CXX hpfrt::hpfrt)
set(library_Fortran hpfrt::fortran)
set(suffix_static _static)
set(CMAKE_CXX_STANDARD 17)

if(NOT PROGRAMS)
  set(PROGRAMS ${LANGUAGES})
endif()
foreach(language ${PROGRAMS})
  foreach(kind ${KINDS})
    add_executable(${language}-${kind} ${source_${language}})
    target_link_libraries(${language}-${kind} ${library_${language}}${suffix_${kind}} hpfrt::native)
  endforeach()
endforeach()

if(TARGET hpfrt::solve AND "C" IN_LIST PROGRAMS)
  add_executable(solve solve.c)
  target_link_libraries(solve hpfrt::solve)
endif()

# For a project whose Fortran compiler is hpfrt-fc.
if(DIRECTIVES)
  add_executable(directives directives.f90)
endif()
