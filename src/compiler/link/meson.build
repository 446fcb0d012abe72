compiler_sources += files(
  'layout.c',
  'types.c',
)
