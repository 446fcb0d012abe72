# Each layer is a static library; the folders below only list their files.
util_sources = []
hw_sources = []
compiler_sources = []
cache_sources = []
winsys_sources = []
driver_sources = []
gl_sources = []
model_sources = []
model_args = []
tool_table = {}

subdir('util')
util_dep = declare_dependency(
  link_with: static_library('util', util_sources, include_directories: includes),
  include_directories: includes, dependencies: [libm, threads, expat, libmd])

subdir('hw')
hw_dep = declare_dependency(
  link_with: static_library('hw', hw_sources, dependencies: util_dep), dependencies: util_dep)

subdir('cache')
cache_dep = declare_dependency(
  link_with: static_library('cache', cache_sources, dependencies: [util_dep, xxhash, zstd]),
  dependencies: [util_dep, xxhash, zstd])

subdir('compiler')
compiler_lib = static_library('compiler', compiler_sources, dependencies: [hw_dep, xxhash])
compiler_dep = declare_dependency(link_with: compiler_lib, dependencies: [hw_dep, xxhash])

subdir('winsys')
winsys_dep = declare_dependency(
  link_with: static_library('winsys', winsys_sources, dependencies: [hw_dep, libdrm]),
  dependencies: [hw_dep, libdrm])

# A draw writes small structures a word at a time. Gathering the words into vectors costs more than it saves.
word_stores = ['-fno-tree-slp-vectorize']

subdir('driver')
driver_lib = static_library('driver', driver_sources, c_args: word_stores, dependencies: [compiler_dep, winsys_dep, cache_dep])
driver_dep = declare_dependency(link_with: driver_lib, dependencies: [compiler_dep, winsys_dep, cache_dep])

subdir('gl')
gl_dep = declare_dependency(
  link_with: static_library('gl', gl_sources, c_args: word_stores, dependencies: driver_dep), dependencies: driver_dep)

subdir('loader')
subdir('model')
subdir('tools')
