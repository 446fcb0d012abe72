compiler_sources += files(
  'algebra.c', 'arrays.c', 'code_motion.c', 'dead_cf.c', 'divide.c', 'dots.c', 'factors.c', 'fuse.c', 'if_condition.c', 'if_convert.c',
  'interpolants.c', 'minmax.c', 'nested_ifs.c', 'patch.c', 'phi.c',
  'pipeline.c', 'range.c', 'rewrite.c', 'unroll.c', 'varyings.c', 'vectors.c', 'watch.c')
rule_compiler = files('compile_rules.py', '../ir/ops.h')
compiler_sources += custom_target('algebra-rules',
  input: [rule_compiler, 'algebra.rules', 'algebra_late.rules'], output: 'algebra_rules.c',
  command: [python, '@INPUT@', '@OUTPUT@'])
