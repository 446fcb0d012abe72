test('eu', executable('eu_test', 'eu_test.c', eu_sources, c_args: model_args, dependencies: [hw_dep, cmocka]),
     suite: 'unit')
