project('ivy', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=release', 'b_ndebug=if-release'])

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
add_project_link_arguments('-Wl,--gc-sections', '-Wl,--build-id', language: 'c')

includes = include_directories('include', 'src')
libm = cc.find_library('m')
threads = dependency('threads')
libdrm = dependency('libdrm')
xxhash = dependency('libxxhash')
zstd = dependency('libzstd')
pciaccess = dependency('pciaccess')
epoxy = dependency('epoxy')
libpng = dependency('libpng')

subdir('src')

# Programs and libraries are declared here so that they land at the top of the build folder.
model = shared_library('ivy-model', model_sources,
  dependencies: [hw_dep, libdrm.partial_dependency(compile_args: true), xxhash],
  c_args: model_args,
  override_options: ['optimization=2'],
  install: true, install_dir: get_option('libdir') / 'ivy')

libivy = shared_library('ivy',
  link_whole: [driver_lib, compiler_lib], dependencies: driver_dep,
  version: '0.1.0', install: true)

subdir('dri')

tools = {}
foreach name, tool : tool_table
  if tool['sources'].length() > 0
    tools += {name: executable(name, tool['sources'], dependencies: tool['dependencies'],
                               c_args: tool.get('c_args', []), install: true)}
  endif
endforeach

product = [model, libivy, dri_driver, dri_copy_link]
foreach name, tool : tools
  product += tool
endforeach
alias_target('product', product)

if get_option('tests')
  subdir('tests')
  subdir('igt')
  subdir('bench')
endif
