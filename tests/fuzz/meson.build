# libFuzzer targets, which tests/fuzz/run builds and runs. Other builds only compile them.
fuzz_targets = {
  'assembly': {'sources': files('assembly.c'), 'dependencies': [compiler_dep]},
  'batch': {'sources': files('batch.c'), 'dependencies': [hw_dep, xxhash], 'link_with': rig},
  'cache': {'sources': files('cache.c'), 'dependencies': [compiler_dep, cache_dep]},
  'glsl': {'sources': files('glsl.c', '../../src/tools/ivyc/source.c'), 'dependencies': [compiler_dep]},
  'include': {'sources': files('include.c'), 'dependencies': [compiler_dep]},
  'ir': {'sources': files('ir.c'), 'dependencies': [compiler_dep]},
  'spirv': {'sources': files('spirv.c'), 'dependencies': [compiler_dep]},
}

foreach name, target : fuzz_targets
  if get_option('fuzzers')
    executable('fuzz-' + name, kwargs: target, link_args: '-fsanitize=fuzzer')
  else
    static_library('fuzz-' + name, kwargs: target)
  endif
endforeach
