! Written by tools/bind-fortran from the C headers. Do not edit.

! What `use hpfrt_solve` passes on unchanged.
module hpfrt_solve_shared
  use hpfrt_solve_c, only: HPF_GRID_DIMS
  use hpfrt_solve_c, only: HPF_MAX_BANDS
  use hpfrt_solve_c, only: HPF_FOURIER
  use hpfrt_solve_c, only: HPF_NO_TRANSFORM
  use hpfrt_solve_c, only: HPF_COSINE_1
  use hpfrt_solve_c, only: HPF_COSINE_2
  use hpfrt_solve_c, only: HPF_COSINE_3
  use hpfrt_solve_c, only: HPF_COSINE_4
  use hpfrt_solve_c, only: HPF_SINE_1
  use hpfrt_solve_c, only: HPF_SINE_2
  use hpfrt_solve_c, only: HPF_SINE_3
  use hpfrt_solve_c, only: HPF_SINE_4
  use hpfrt_solve_c, only: HPF_HARTLEY
  use hpfrt_solve_c, only: HPF_WRAPPED
  use hpfrt_solve_c, only: HPF_DIRICHLET
  use hpfrt_solve_c, only: HPF_NEUMANN
  use hpfrt_solve_c, only: HPF_CELL_CENTRED
  use hpfrt_solve_c, only: HPF_NODE_CENTRED
  use hpfrt_solve_c, only: HPF_CG
  use hpfrt_solve_c, only: HPF_BICGSTAB
  implicit none
end module

! With c_ for hpf_ in calls and structs.
module hpfrt_solve_raw
  use hpfrt_solve_c, c_fft_create => hpf_fft_create, &
      c_fft_create_spectrum => hpf_fft_create_spectrum, c_fft_forward => hpf_fft_forward, &
      c_fft_backward => hpf_fft_backward, c_fft_gain => hpf_fft_gain, &
      c_fft_modes => hpf_fft_modes, c_fft_wavenumbers => hpf_fft_wavenumbers, &
      c_fft_destroy => hpf_fft_destroy, c_multigrid_create => hpf_multigrid_create, &
      c_multigrid_update => hpf_multigrid_update, c_multigrid_solve => hpf_multigrid_solve, &
      c_multigrid_inquire => hpf_multigrid_inquire, &
      c_multigrid_destroy => hpf_multigrid_destroy, c_krylov_create => hpf_krylov_create, &
      c_krylov_solve => hpf_krylov_solve, c_krylov_destroy => hpf_krylov_destroy, &
      c_lines_create => hpf_lines_create, c_lines_solve => hpf_lines_solve, &
      c_lines_destroy => hpf_lines_destroy, c_poisson_create => hpf_poisson_create, &
      c_poisson_solve => hpf_poisson_solve, c_poisson_destroy => hpf_poisson_destroy, &
      c_fft_options => hpf_fft_options, c_fft_filter => hpf_fft_filter, &
      c_grid_axis => hpf_grid_axis, c_iteration_options => hpf_iteration_options, &
      c_iteration_result => hpf_iteration_result, c_coefficients => hpf_coefficients, &
      c_multigrid_options => hpf_multigrid_options, c_multigrid_info => hpf_multigrid_info, &
      c_krylov_options => hpf_krylov_options, c_band => hpf_band, &
      c_line_system => hpf_line_system, c_poisson_options => hpf_poisson_options, &
      c_poisson_result => hpf_poisson_result
  implicit none
end module
