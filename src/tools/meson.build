subdir('run')
subdir('ivyc')
subdir('info')
subdir('demo')
