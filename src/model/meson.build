# The EU, sampler and pixel back end work on host vectors (gpu/lanes.h).
model_args += ['-msse4.2', '-mpopcnt']

subdir('kernel')
subdir('gpu')
