compiler_sources += files(
  'build_access.c', 'build_compound.c', 'build_flow.c', 'build_memory.c',
  'builder.c', 'edit.c', 'edit_flow.c', 'fold.c', 'info.c',
  'interpret.c', 'lower.c', 'numbering.c', 'ops.c', 'passes.c', 'print.c', 'read.c', 'shader.c', 'sweep.c', 'validate.c')
