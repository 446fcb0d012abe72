loader_dep = declare_dependency(
  sources: [gl_api[0], files('config.c', 'image.c', 'present.c', 'yuv.c')],
  dependencies: [gl_dep, libdrm],
  compile_args: '-DIVY_VERSION_NUMBERS=' + meson.project_version().replace('.', ','),
  # A guest in other people's processes: it exports only its entry points, and its threads outlive a dlclose.
  link_args: ['-Wl,--exclude-libs,ALL', '-Wl,-z,nodelete'])

dri_sources = files(
  'dri/config.c',
  'dri/context.c',
  'dri/copy.c',
  'dri/drawable.c',
  'dri/fence.c',
  'dri/image.c',
  'dri/options.c',
  'dri/screen.c',
)

wayland_scanner = find_program('wayland-scanner')
dmabuf_protocol = dependency('wayland-protocols').get_variable('pkgdatadir') / 'unstable' / 'linux-dmabuf' / 'linux-dmabuf-unstable-v1.xml'

door_dependencies = [dependency('libglvnd'), dependency('glproto')]
foreach name : ['x11-xcb', 'xcb-dri3', 'xcb-present', 'xcb-randr', 'xcb-xfixes', 'wayland-client',
                'wayland-egl-backend', 'wayland-server']
  door_dependencies += dependency(name)
endforeach

door_sources = [
  files(
    'device.c',
    'egl/compositor.c',
    'egl/config.c',
    'egl/context.c',
    'egl/debug.c',
    'egl/device.c',
    'egl/display.c',
    'egl/image.c',
    'egl/object.c',
    'egl/platform.c',
    'egl/surface.c',
    'egl/sync.c',
    'egl/vendor.c',
    'gbm/buffer.c',
    'gbm/device.c',
    'glx/config.c',
    'glx/context.c',
    'glx/drawable.c',
    'glx/font.c',
    'glx/screen.c',
    'glx/swap.c',
    'glx/vendor.c',
    'wsi/gbm.c',
    'wsi/swap_chain.c',
    'wsi/wayland.c',
    'wsi/x11_chain.c',
    'wsi/x11_events.c',
    'wsi/x11_screen.c',
  ),
  custom_target('dmabuf-header', input: dmabuf_protocol, output: 'linux-dmabuf.h',
    command: [wayland_scanner, 'client-header', '@INPUT@', '@OUTPUT@']),
  custom_target('dmabuf-code', input: dmabuf_protocol, output: 'linux-dmabuf.c',
    command: [wayland_scanner, 'private-code', '@INPUT@', '@OUTPUT@']),
]
