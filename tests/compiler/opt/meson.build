opt_cases = files('cases/algebra.ir', 'cases/dead-cf.ir', 'cases/if-condition.ir', 'cases/minmax.ir', 'cases/others.ir',
                  'cases/phi.ir')
test('opt cases', executable('opt_cases_test', 'cases_test.c', dependencies: ir_check), args: opt_cases, suite: 'unit')
foreach name : ['rules', 'trees']
  test('opt ' + name, executable('opt_' + name + '_test', name + '_test.c', dependencies: ir_check), suite: 'unit')
endforeach

random_programs = executable('random-programs',
  'random/expressions.c', 'random/main.c', 'random/program_text.c', 'random/render_gl.c', 'random/render_ir.c',
  'random/statements.c',
  dependencies: [compiler_dep, gl_harness])
