util_sources += files(
  'arena.c',
  'debug.c',
  'drirc.c',
  'format/bc_decode.c',
  'format/bc_encode.c',
  'format/convert.c',
  'format/etc_decode.c',
  'format/scalar.c',
  'format/table.c',
  'options.c',
  'text.c',
  'versions.c',
)
