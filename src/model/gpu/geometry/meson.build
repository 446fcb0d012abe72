model_sources += files(
  'assemble.c',
  'clip.c',
  'fetch.c',
  'geometry_shader.c',
  'stream_out.c',
  'tessellation.c',
  'tessellator.c',
  'vertex.c',
)
