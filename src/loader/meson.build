loader_dep = declare_dependency(
  sources: [gl_api[0], files('config.c', 'image.c', 'present.c', 'yuv.c')],
  dependencies: [gl_dep, libdrm],
  # A guest in other people's processes: it exports only its entry points, and its threads outlive a dlclose.
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,-z,nodelete'])

dri_sources = files(
  'dri/config.c',
  'dri/context.c',
  'dri/copy.c',
  'dri/drawable.c',
  'dri/fence.c',
  'dri/image.c',
  'dri/screen.c',
)
