model_sources += files('pipeline.c', 'report.c', 'walker.c', 'workers.c')
subdir('command')
subdir('geometry')
subdir('raster')
eu_sources = files('traffic.c') # what a thread can reach, which has a unit test of its own
subdir('eu')
subdir('pixel')
subdir('sampler')
model_sources += eu_sources
