test('formats', executable('format_test', 'format_test.c', dependencies: [util_dep, cmocka]), suite: 'unit')
test('containers', executable('containers_test', 'containers_test.c', dependencies: [util_dep, cmocka]), suite: 'unit')
