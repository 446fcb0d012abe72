subdir('kernel')
subdir('gpu')
