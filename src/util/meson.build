util_sources += files(
  'arena.c',
  'debug.c',
  'text.c',
)
