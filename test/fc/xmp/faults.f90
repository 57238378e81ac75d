! Mistakes that only a run can find. The argument chooses one.
program faults
  implicit none
  integer :: a(8), b(8), i, sizes(2), offset
  integer, allocatable :: late(:)
  character(16) :: fault
  !$xmp nodes p(2)
  !$xmp template t(8), open(:)
  !$xmp distribute t(block) onto p
  !$xmp distribute open(gblock(*)) onto p
  !$xmp align (i) with t(i) :: a, b
  !$xmp align late(i) with open(i)
  !$xmp shadow a(1)
  call get_command_argument(1, fault)
  a = 1
  offset = 2
  sizes = [3, 4]
  select case (fault)
  case ('element')
    print *, a(8)
  case ('nest')
    !$xmp loop on t(i)
    do i = 1, 6
      b(i) = a(i + offset)
    end do
  case ('ordered')
    !$xmp loop on t(i)
    do i = 1, 6
      print *, a(i + 2)
    end do
  case ('unfixed')
    allocate (late(8))
  case ('sizes')
    !$xmp template_fix (gblock(sizes)) open(8)
  case ('outside')
    !$xmp template_fix (gblock(sizes)) open(7)
    allocate (late(8))
  case ('task')
    !$xmp task on p(1)
    !$xmp reflect (a)
    !$xmp end task
  case ('node')
    !$xmp barrier on p(1:offset + 1)
  case ('gmove')
    !$xmp task on p(1)
    !$xmp gmove
    b(5:8) = a(1:4)
    !$xmp end task
  case ('stop')
    if (xmp_node_num() == 1) stop
    !$xmp barrier
  case ('error')
    if (xmp_node_num() == 1) error stop 'alone'
    !$xmp reduction (+:offset)
  end select
end program
