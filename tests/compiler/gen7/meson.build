eu_alone = files('../../../src/model/gpu/traffic.c')
foreach name : ['by_lane', 'cycles', 'data_port', 'doubles', 'kernel', 'math', 'plan', 'port_words', 'untyped_message',
                'group', 'run', 'send', 'trace', 'urb_message']
  eu_alone += files('../../../src/model/gpu/eu' / name + '.c')
endforeach
execute_test = executable('execute_test', 'execute_test.c', 'random_ir.c', eu_alone, c_args: model_args,
                          dependencies: [compiler_dep, cmocka])
foreach debug : ['', 'spill', 'noopt']
  test('gen7 execute ' + debug, execute_test, env: {'IVY_DEBUG': debug}, suite: 'unit')
endforeach
test('gen7 execute many', execute_test, args: ['1000', '10000'], suite: 'full', timeout: 1800)

test('gen7 code', executable('code_test', 'code_test.c', dependencies: [compiler_dep, cmocka]), suite: 'unit')
test('ivyc', python, args: [files('ivyc_test.py'), tools['ivyc']], suite: 'unit')
test('gen7 debug switches', python, args: [files('debug_test.py'), ivy_run], depends: gl_stack, suite: 'gl')
test('gen7 messages', ivy_run, args: on_model + [executable('messages_test', 'messages_test.c', dependencies: gl_harness)],
     env: ['IVY_CACHE=0'], depends: gl_stack, suite: 'gl')
