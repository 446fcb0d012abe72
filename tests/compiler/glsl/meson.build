glsl_support = declare_dependency(
  link_with: static_library('glsl-support', 'support.c', dependencies: [compiler_dep, cmocka]),
  include_directories: include_directories('.'), dependencies: [compiler_dep, cmocka])

foreach name : ['language', 'limits', 'link', 'lowering', 'preprocessor', 'shipped']
  test('glsl ' + name, executable('glsl_' + name + '_test', name + '_test.c', dependencies: glsl_support), suite: 'unit')
endforeach
