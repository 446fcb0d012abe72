spirv_as = find_program('spirv-as', required: false)
if spirv_as.found()
  spirv_modules = []
  foreach name : ['flow', 'shared']
    spirv_modules += custom_target('spirv-' + name, input: name + '.spvasm', output: name + '.spv',
                                   command: [spirv_as, '--target-env', 'opengl4.5', '-o', '@OUTPUT@', '@INPUT@'])
  endforeach
  test('spirv', executable('spirv_test', 'spirv_test.c', dependencies: glsl_support), args: spirv_modules,
       suite: 'unit')
endif
