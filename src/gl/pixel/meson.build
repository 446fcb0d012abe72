gl_sources += files(
  'client.c',
  'convert.c',
  'describe.c',
  'modes.c',
  'stipple.c',
  'transfer.c',
)
