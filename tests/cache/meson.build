test('cache store', executable('store_test', 'store_test.c', dependencies: [cache_dep, cmocka]), suite: 'unit', timeout: 120)
