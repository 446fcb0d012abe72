test('formats', executable('format_test', 'format_test.c', dependencies: [util_dep, cmocka]), suite: 'unit')
