model_sources += files()
subdir('eu')
subdir('pixel')
subdir('sampler')
