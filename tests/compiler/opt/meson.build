opt_cases = files('cases/algebra.ir', 'cases/dead-cf.ir', 'cases/if-condition.ir', 'cases/minmax.ir', 'cases/others.ir',
                  'cases/phi.ir')
opt_tests = {}
foreach name : ['cases', 'link', 'rules', 'trees']
  opt_tests += {name: executable('opt_' + name + '_test', name + '_test.c', dependencies: ir_check)}
  test('opt ' + name, opt_tests[name], args: name == 'cases' ? opt_cases : [], suite: 'unit')
endforeach

# A wrong edit to each of the five named passes, the test that must notice, and what it must say. The edited file is
# linked ahead of the compiler's own.
foreach name, mutation : {
  'if-condition': ['if_condition.c', 'instr.op == (value ? IR_AND : IR_OR)', 'instr.op == IR_AND',
                   'cases', 'the halves of an or: the result'],
  'phi': ['phi.c', 'swap <= ir_op_has(instr->op, IR_COMMUTES)', 'swap <= (instr->src[1] != 0)',
          'cases', 'different sides of a shift: the result'],
  'dead-cf': ['dead_cf.c', 'loop.reached && !scan->reachable', 'loop.reached',
              'cases', 'a loop with an effect stays: the result'],
  'algebra': ['algebra_late.rules', '{ieq,ine}(iadd:once(a, b), 0) -> {ieq,ine}', '{ilt,ige}(iadd:once(a, b), 0) -> {ilt,ige}',
              'rules', 'algebra_late.rules:[0-9]+: .* became'],
  'minmax': ['minmax.c', '!stays.maybe_nan && gone.low >= stays.high', 'gone.low >= stays.high',
             'trees', 'FAILED  . min_and_max_stay_guards_against_nan'],
}
  mutant = custom_target('mutant-' + name,
    input: ['mutate.py', '../../../src/compiler/opt' / mutation[0]], output: 'mutant_' + mutation[0],
    command: [python, '@INPUT@', '@OUTPUT@', mutation[1], mutation[2]])
  if name == 'algebra'
    mutant = custom_target('mutant-rules', input: [rule_compiler, mutant], output: 'mutant_rules.c',
                           command: [python, '@INPUT@', '@OUTPUT@'])
  endif
  program = executable('opt_mutant_' + name, mutant, dependencies: ir_check,
                       objects: opt_tests[mutation[3]].extract_all_objects(recursive: false))
  test('opt notices a wrong ' + name, python,
       args: [files('expect_complaint.py'), mutation[4], program, mutation[3] == 'cases' ? opt_cases : []], suite: 'unit')
endforeach

test('opt dumps', python, args: [files('dump_test.py'), tools['ivyc']], suite: 'unit')

foreach name : ['by_hand', 'doubles', 'executed']
  test('opt ' + name.replace('_', ' '), ivy_run,
       args: on_model + [executable('opt_' + name + '_test', name + '_test.c', dependencies: gl_harness)],
       env: ['IVY_CACHE=0'], depends: gl_stack, suite: 'gl')
endforeach

random_programs = executable('random-programs',
  'random/expressions.c', 'random/main.c', 'random/memory.c', 'random/program_text.c', 'random/render_gl.c', 'random/render_ir.c',
  'random/shaders.c', 'random/statements.c',
  dependencies: [compiler_dep, gl_harness])
all_ways = ['--ivy-run', ivy_run, 'unoptimized', 'optimized', 'branchy', 'simd16', 'simd8', 'spill', 'llvmpipe']
test('random programs, interpreted', random_programs, args: ['--first', '1000', '--count', '200', 'unoptimized', 'optimized', 'branchy'],
     suite: 'unit', timeout: 300)
test('random programs', random_programs, args: ['--count', '200'] + all_ways, depends: gl_stack, suite: 'gl', timeout: 600)
test('many random programs', random_programs, args: ['--count', '50000'] + all_ways, depends: gl_stack, suite: 'full',
     timeout: 0)
memory_ways = ['--memory', '--ivy-run', ivy_run, 'unoptimized', 'optimized', 'branchy', 'simd16', 'simd8', 'spill', 'gt1']
test('random memory programs, interpreted', random_programs, suite: 'unit', timeout: 300,
     args: ['--memory', '--first', '1000', '--count', '60', 'unoptimized', 'optimized', 'branchy'])
test('random memory programs', random_programs, args: ['--count', '100'] + memory_ways + ['llvmpipe'], depends: gl_stack,
     suite: 'gl', timeout: 600)
test('many random memory programs', random_programs, args: ['--count', '50000'] + memory_ways, depends: gl_stack,
     suite: 'full', timeout: 0)

repeatable_programs = executable('repeatable-programs', 'random/repeatable.c', dependencies: [compiler_dep, gl_harness])
test('repeatable programs', ivy_run, args: on_model + [repeatable_programs], env: ['IVY_CACHE=0'], depends: gl_stack,
     suite: 'gl')
test('many repeatable programs', ivy_run, args: on_model + [repeatable_programs, '1000', '10000'], env: ['IVY_CACHE=0'],
     depends: gl_stack, suite: 'full', timeout: 0)
