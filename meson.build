project('ivy', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=release', 'b_ndebug=if-release',
                    'pkgconfig.relocatable=true'])

cc = meson.get_compiler('c')
python = find_program('python3')

# Contraction stays off so that constant folding, the interpreter and the model round alike.
add_project_arguments(
  '-D_GNU_SOURCE', '-DIVY_VERSION="@0@"'.format(meson.project_version()),
  '-DIVY_DISK_CACHE=@0@'.format(get_option('disk-cache').to_int()),
  '-fvisibility=hidden', '-ffp-contract=off', '-fno-math-errno', '-fno-strict-aliasing',
  '-ffunction-sections', '-fdata-sections',
  '-Wno-unused-parameter', '-Wno-missing-field-initializers', '-Wno-sign-compare', '-Wmissing-prototypes',
  language: 'c')
if host_machine.cpu_family() == 'x86'
  # x87 arithmetic rounds otherwise, and old programs call with a stack that is aligned to four bytes only.
  add_project_arguments('-msse2', '-mfpmath=sse', '-mstackrealign', language: 'c')
endif
add_project_link_arguments('-Wl,--gc-sections', '-Wl,--build-id', language: 'c')

includes = include_directories('include', 'src')
libm = cc.find_library('m')
threads = dependency('threads')
libdrm = dependency('libdrm')
xxhash = dependency('libxxhash')
zstd = dependency('libzstd')
expat = dependency('expat')
libmd = dependency('libmd')
pciaccess = dependency('pciaccess')
epoxy = dependency('epoxy')
libpng = dependency('libpng')

# From 23.0 on, Mesa loads no driver that it did not build.
old_mesa = dependency('dri', version: '< 23', required: false)

subdir('src')

# Programs and libraries are declared here so that they land at the top of the build folder.
model = shared_library('ivy-model', model_sources,
  dependencies: [hw_dep, libdrm.partial_dependency(compile_args: true), xxhash],
  c_args: model_args,
  override_options: ['optimization=2'],
  install: true, install_dir: get_option('libdir') / 'ivy')

libivy = shared_library('ivy',
  link_whole: [driver_lib, compiler_lib], dependencies: driver_dep,
  version: meson.project_version(), install: true)

subdir('dri')

private_dir = get_option('libdir') / 'ivy'
door_exports = '-Wl,--version-script=' + meson.current_source_dir() / 'src/loader/doors/exports.map'
gl_library = shared_library('ivy-gl', door_sources, dependencies: [loader_dep, door_dependencies],
  link_args: door_exports, install: true, install_dir: private_dir)

doors = [shared_library('ivy_gbm', 'src/loader/doors/gbm.c', name_prefix: '', include_directories: includes,
  link_with: gl_library, link_args: door_exports, install: true, install_dir: private_dir, install_rpath: '$ORIGIN')]
foreach api : ['EGL', 'GLX']
  doors += shared_library(api + '_ivy', 'src/loader/doors' / api.to_lower() + '.c', include_directories: includes,
    link_with: gl_library, link_args: door_exports, soversion: 0, install: true, install_rpath: '$ORIGIN/ivy:$ORIGIN')

  # ivy-run puts its private folder on the library path, so that any prefix works.
  name = 'lib@0@_ivy.so.0'.format(api)
  install_symlink(name, pointing_to: '..' / name, install_dir: private_dir)
endforeach

# Not in libglvnd's own folder: installing ivy changes no program's driver until the user opts in.
vendor_file = import('fs').copyfile('src/loader/egl/ivy_egl.json', install: true,
  install_dir: get_option('libdir') / 'ivy')

tools = {}
foreach name, tool : tool_table
  if tool['sources'].length() > 0
    tools += {name: executable(name, tool['sources'], dependencies: tool['dependencies'],
                               c_args: tool.get('c_args', []), install: true)}
  endif
endforeach

product = [vendor_file, model, libivy] + doors + dri_driver
foreach name, tool : tools
  product += tool
endforeach
alias_target('product', product)

install_headers('include/ivy/compiler.h', 'include/ivy/format.h', 'include/ivy/pipe.h', subdir: 'ivy')
install_man('docs/man/ivy-demo.1', 'docs/man/ivy-info.1', 'docs/man/ivy-run.1', 'docs/man/ivyc.1')
import('pkgconfig').generate(name: 'ivy', description: 'GLSL compiler and driver for Intel Ivy Bridge',
  libraries: ['-L${libdir}', '-livy'])

# The tests that hold on a real chip are installed for ivy-check, in the same places as in the build folder.
check_folder = get_option('libdir') / 'ivy'
check_programs = []
if get_option('tests') or get_option('check')
  subdir('tests')
  subdir('igt')
endif

if get_option('check')
  check_names = []
  foreach program : check_programs
    check_names += program.full_path().split(meson.project_build_root() + '/')[1]
  endforeach
  configure_file(input: 'src/tools/check/check.py', output: 'ivy-check', install_dir: get_option('bindir'),
                 configuration: {'PROGRAMS': ' '.join(check_names), 'BIN_TO_PRIVATE': bin_to_private})
  install_man('docs/man/ivy-check.1')
  alias_target('check-programs', product + check_programs)
endif

if get_option('tests')
  executable('example-triangle', 'examples/triangle.c', include_directories: includes, link_with: libivy)
  subdir('bench')
endif
