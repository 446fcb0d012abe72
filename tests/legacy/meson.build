foreach name : ['immediate', 'list', 'fixed_function', 'render_mode', 'pixels']
  test('legacy ' + name, ivy_run, depends: gl_stack, suite: 'gl',
       args: on_model + [executable(name + '_test', name + '_test.c', dependencies: gl_harness)])
endforeach
