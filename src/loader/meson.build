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
  'dri/image.c', 'dri/options.c',
  'dri/screen.c',
)

wayland_scanner = find_program('wayland-scanner')
dmabuf_protocol = dependency('wayland-protocols').get_variable('pkgdatadir') / 'unstable' / 'linux-dmabuf' / 'linux-dmabuf-unstable-v1.xml'

egl_dependencies = [
  dependency('x11-xcb'),
  dependency('wayland-client'),
  dependency('wayland-egl-backend'),
]
egl_sources = [
  files(
    'egl/config.c',
    'egl/context.c',
    'egl/display.c',
    'egl/image.c',
    'egl/object.c',
    'egl/surface.c',
    'egl/sync.c',
    'egl/vendor.c',
    'egl/wayland.c',
    'egl/x11.c',
  ),
  custom_target('dmabuf-header', input: dmabuf_protocol, output: 'linux-dmabuf.h',
    command: [wayland_scanner, 'client-header', '@INPUT@', '@OUTPUT@']),
  custom_target('dmabuf-code', input: dmabuf_protocol, output: 'linux-dmabuf.c',
    command: [wayland_scanner, 'private-code', '@INPUT@', '@OUTPUT@']),
]
