! The loops of examples/hpf/himeno.f90 at size L with hand-written OpenACC, for one GPU. The sizes are
! constants. Each loop is timed under four directives and many numbers of gangs and workers, and the
! score takes the best of each.
module himeno_loops
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
#ifndef SIZE
#define SIZE 256
#endif
  integer, parameter :: n = SIZE, m = 2 * n, forms = 4
  real, parameter :: omega = 0.8
contains
#define STENCIL s = a(i, j, k, 0) * p(i, j, k + 1) + a(i, j, k, 1) * p(i, j + 1, k) + a(i, j, k, 2) * p(i + 1, j, k) \
  + b(i, j, k, 0) * (p(i, j + 1, k + 1) - p(i, j - 1, k + 1) - p(i, j + 1, k - 1) + p(i, j - 1, k - 1)) \
  + b(i, j, k, 1) * (p(i + 1, j + 1, k) - p(i + 1, j - 1, k) - p(i - 1, j + 1, k) + p(i - 1, j - 1, k)) \
  + b(i, j, k, 2) * (p(i + 1, j, k + 1) - p(i + 1, j, k - 1) - p(i - 1, j, k + 1) + p(i - 1, j, k - 1)) \
  + c(i, j, k, 0) * p(i, j, k - 1) + c(i, j, k, 1) * p(i, j - 1, k) + c(i, j, k, 2) * p(i - 1, j, k) \
  + source(i, j, k); \
  r = (s * a(i, j, k, 3) - p(i, j, k)) * fluid(i, j, k); \
  next(i, j, k) = p(i, j, k) + omega * r; \
  gosa = gosa + real(r, real64)**2
#define COPY p(i, j, k) = next(i, j, k)
#define OUTER_LOOPS do k = 1, n - 2; do j = 1, n - 2
#define INNER_LOOP(body) do i = 1, m - 2; body; end do; end do; end do

  real(real64) function relax(form, gangs, workers, p, next, source, fluid, a, b, c) result(total)
    integer, intent(in) :: form, gangs, workers
    real, dimension(0:m - 1, 0:n - 1, 0:n - 1), intent(in) :: p, source, fluid
    real, intent(inout) :: next(0:m - 1, 0:n - 1, 0:n - 1)
    real, intent(in) :: a(0:m - 1, 0:n - 1, 0:n - 1, 0:3)
    real, dimension(0:m - 1, 0:n - 1, 0:n - 1, 0:2), intent(in) :: b, c
    real(real64) :: gosa
    real :: s, r
    integer :: i, j, k

    gosa = 0
    select case (form)
    case (1)
      !$acc parallel loop gang worker vector collapse(3) num_gangs(gangs) num_workers(workers) &
      !$acc default(present) private(s, r) reduction(+:gosa)
      OUTER_LOOPS; INNER_LOOP(STENCIL)
    case (2)
      !$acc parallel loop gang vector collapse(3) num_gangs(gangs) vector_length(128) &
      !$acc default(present) private(s, r) reduction(+:gosa)
      OUTER_LOOPS; INNER_LOOP(STENCIL)
    case (3)
      !$acc parallel loop gang worker collapse(2) num_gangs(gangs) num_workers(workers) &
      !$acc default(present) reduction(+:gosa)
      OUTER_LOOPS
      !$acc loop vector private(s, r) reduction(+:gosa)
      INNER_LOOP(STENCIL)
    case (4)
      !$acc parallel loop gang worker vector collapse(3) num_gangs(gangs) &
      !$acc default(present) private(s, r) reduction(+:gosa)
      OUTER_LOOPS; INNER_LOOP(STENCIL)
    end select
    total = gosa
  end function

  subroutine copy(form, gangs, workers, p, next)
    integer, intent(in) :: form, gangs, workers
    real, intent(inout) :: p(0:m - 1, 0:n - 1, 0:n - 1)
    real, intent(in) :: next(0:m - 1, 0:n - 1, 0:n - 1)
    integer :: i, j, k

    select case (form)
    case (1)
      !$acc parallel loop gang worker vector collapse(3) num_gangs(gangs) num_workers(workers) &
      !$acc default(present)
      OUTER_LOOPS; INNER_LOOP(COPY)
    case (2)
      !$acc parallel loop gang vector collapse(3) num_gangs(gangs) vector_length(128) &
      !$acc default(present)
      OUTER_LOOPS; INNER_LOOP(COPY)
    case (3)
      !$acc parallel loop gang worker collapse(2) num_gangs(gangs) num_workers(workers) &
      !$acc default(present)
      OUTER_LOOPS
      !$acc loop vector
      INNER_LOOP(COPY)
    case (4)
      !$acc parallel loop gang worker vector collapse(3) num_gangs(gangs) default(present)
      OUTER_LOOPS; INNER_LOOP(COPY)
    end select
  end subroutine
end module

program himeno_by_hand
  use, intrinsic :: iso_fortran_env, only: int64
  use himeno_loops
  implicit none
  ! Multiples of the 132 multiprocessors of an H100 or H200, and powers of two.
  integer, parameter :: gangs(*) = [264, 528, 1024, 1056, 2112, 4096, 4224, 16896], workers(*) = [4, 8, 16]
  integer, parameter :: iterations = 12
  real, allocatable :: p(:, :, :), next(:, :, :), source(:, :, :), fluid(:, :, :)
  real, allocatable :: a(:, :, :, :), b(:, :, :, :), c(:, :, :, :)
  real(real64) :: gosa, seconds(2, size(gangs), size(workers), forms), best(2)
  integer(int64) :: clock(3), rate
  integer :: form, g, w, iteration, k, loop, at(3)

  allocate (p(m, n, 0:n - 1), next(m, n, n), source(m, n, n), fluid(m, n, n))
  allocate (a(m, n, n, 0:3), b(m, n, n, 3), c(m, n, n, 3))
  a = 1; a(:, :, :, 3) = 1.0 / 6; b = 0; c = 1; source = 0; fluid = 1
  do k = 0, n - 1
    p(:, :, k) = real(k * k) / real((n - 1)**2)
  end do
  seconds = 0
  !$acc data copyin(p, source, fluid, a, b, c) create(next)
  do form = 1, forms
    do w = 1, size(workers)
      do g = 1, size(gangs)
        do iteration = 0, iterations
          call system_clock(clock(1), rate)
          gosa = relax(form, gangs(g), workers(w), p, next, source, fluid, a, b, c)
          call system_clock(clock(2))
          call copy(form, gangs(g), workers(w), p, next)
          call system_clock(clock(3))
          if (iteration > 0) seconds(:, g, w, form) = seconds(:, g, w, form) + &
            real(clock(2:) - clock(:2), real64) / real(rate * iterations, real64)
        end do
      end do
    end do
  end do
  !$acc end data

  do loop = 1, 2
    at = minloc(seconds(loop, :, :, :))
    best(loop) = seconds(loop, at(1), at(2), at(3))
    print '(2a, f0.1, 3(a, i0))', trim(merge('stencil', 'copy   ', loop == 1)), '_microseconds = ', &
      1d6 * best(loop), ' in form ', at(3), ', gangs ', gangs(at(1)), ', workers ', workers(at(2))
  end do
  print '(a, i0)', 'iterations = ', size(seconds) / 2 * (iterations + 1)
  print '(a, es16.10)', 'gosa = ', gosa
  print '(a, g0.5)', 'mflops = ', 34d-6 * (m - 2) * (n - 2)**2 / sum(best)
end program
