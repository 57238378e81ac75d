# HPF_SUMMARY(label, value)
# Add a line to what configure prints last.
AC_DEFUN([HPF_SUMMARY], [hpf_summary="$hpf_summary
  m4_format([%-16s], [$1]) $2"])
