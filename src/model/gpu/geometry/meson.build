model_sources += files(
  'assemble.c',
  'clip.c',
  'fetch.c',
  'geometry_shader.c',
  'stream_out.c',
  'vertex.c',
)
