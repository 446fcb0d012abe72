gl_sources += files(
  'blit.c',
  'clear.c',
  'copy_texture.c',
  'drawable.c',
  'foreign.c',
  'frame.c',
  'framebuffer.c',
  'query.c',
  'read.c',
  'renderbuffer.c',
  'selection.c',
)
