! Input and output of mapped arrays, clocks and random numbers.
program files
  implicit none
  integer, parameter :: n = 700, m = 1600
  real :: big(n, m), back(n, m), small(5, 6), time
  integer :: v(12), count, i, j, unit, status, length, plain(20)
  integer, allocatable :: seed(:)
  logical :: exists
  character(60) :: line
  namelist /sizes/ count, plain
  !HPF$ DISTRIBUTE (*, BLOCK) :: big, back
  !HPF$ DISTRIBUTE small(CYCLIC, BLOCK)
  !HPF$ DISTRIBUTE v(BLOCK)

  call random_seed(size=length)
  allocate (seed(length), source=12345)
  call random_seed(put=seed)
  call random_number(big)
  call random_number(small(2:4, ::2))
  call random_number(time)
  small = merge(small, 0.5, spread([0, 1, 1, 1, 0] == 1, 2, 6) .and. spread([1, 0, 1, 0, 1, 0] == 1, 1, 5))
  small = small + time
  print '(6f8.4)', ((small(i, j), j=1, 6), i=1, 5), big(n, m)

  open (newunit=unit, status='scratch', form='unformatted')
  write (unit) big
  write (unit) 7, (big(3, j), j=1, 7), small
  rewind unit
  read (unit) back
  read (unit) count, (back(1, j), j=1, count), small(:, 6:1:-1)
  read (unit, end=10) count
  print *, 'not reached'
10 close (unit)
  print '(i9, 5f8.4)', count_of(big /= back), small(:, 1)

  open (newunit=unit, status='scratch')
  write (unit, '(12i4)') (i * i, i=1, 12)
  write (unit, *) '&sizes count=3, plain=20*4 /'
  write (unit, *) 1, 2, 3
  rewind (unit)
  read (unit, *) v
  read (unit, nml=sizes)
  v = v + count + plain(20)
  read (unit, *, iostat=status) (plain(i), i=1, 20)
  close (unit)
  v(1:3) = v(1:3) * plain(1:3) + status
  write (line, '(12i4)') v
  read (line, *) v(12:1:-1)
  print *, trim(line), v(2), v * 2, (v(i) + v(i + 1), i=1, 3), (next(), i=1, 2)
  v = v + next()
  inquire (file='no such file', exist=exists)
  open (11, file='no such file', status='old', err=20)
  print *, 'not reached'
20 call cpu_time(time)
  ! The ranks would disagree here if their clocks did.
  if (mod(int(time * 1e6), 2) == 0) v = v + 0
  print *, exists, v
  stop
contains
  integer function next()
    count = count + 1
    next = count
  end function

  integer function count_of(mask)
    logical, intent(in) :: mask(:, :)
    !HPF$ INHERIT mask
    count_of = sum(merge(1, 0, mask))
  end function
end program
