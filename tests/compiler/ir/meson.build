ir_check = declare_dependency(
  link_with: static_library('ir-check', 'check.c', dependencies: [compiler_dep, cmocka]),
  include_directories: include_directories('.'), dependencies: [compiler_dep, cmocka])

test('ir', executable('ir_test', 'ir_test.c', '../../fuzz/ir.c', dependencies: ir_check), suite: 'unit')
