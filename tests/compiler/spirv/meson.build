spirv_as = find_program('spirv-as', required: false)
if spirv_as.found()
  flow_module = custom_target('spirv-flow', input: 'flow.spvasm', output: 'flow.spv',
                              command: [spirv_as, '--target-env', 'opengl4.5', '-o', '@OUTPUT@', '@INPUT@'])
  test('spirv', executable('spirv_test', 'spirv_test.c', dependencies: glsl_support), args: flow_module, suite: 'unit')
endif
