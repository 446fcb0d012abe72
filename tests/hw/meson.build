foreach name : ['layout', 'packets']
  test('hw-' + name, executable(name + '_test', name + '_test.c', dependencies: [hw_dep, cmocka]), suite: 'unit')
endforeach
test('isa', executable('isa_test', 'isa_test.c', dependencies: [hw_dep, cmocka]), suite: 'unit')

isa_witness = [files('isa_witnesses.py'), executable('isa-list', 'isa_list.c', dependencies: hw_dep)]
witness_programs = {'gl': files('witness.shader_test')}
if shared_data != ''
  test('isa-encodings', python, args: isa_witness + ['encodings', shared_data / 'hardware/encodings'], suite: 'unit')
  witness_programs += {'full': [shared_data / 'shader-db/shaders/tesseract', shared_data / 'shader-db/shaders/yofrankie']}
endif
foreach suite, programs : witness_programs
  test('isa-crocus-' + suite, python, args: isa_witness + ['crocus', ivy_run, programs], depends: model, suite: suite,
       timeout: 300)
  test('isa-gen4disasm-' + suite, python, args: isa_witness + ['igt', tools['ivyc'], programs], suite: suite, timeout: 300)
endforeach

test('batch-dump-decode', python, depends: gl_stack, suite: 'gl',
     args: [files('batch_witness.py'), ivy_run, on_model, tools['ivy-demo'], '--size', '64x64'])
