
isa_list = executable('isa-list', 'isa_list.c', dependencies: hw_dep)
isa_witnesses = files('isa_witnesses.py')
if shared_data != ''
  test('isa-encodings', python, args: [isa_witnesses, isa_list, 'encodings', shared_data / 'hardware/encodings'],
       suite: 'unit')
endif
test('isa', executable('isa_test', 'isa_test.c', dependencies: [hw_dep, cmocka]), suite: 'unit')

foreach name : ['layout', 'packets']
  test('hw-' + name, executable(name + '_test', name + '_test.c', dependencies: [hw_dep, cmocka]), suite: 'unit')
endforeach
