# The EU, sampler and pixel back end work on host vectors (gpu/lanes.h).
model_args += ['-msse4.2', '-mpopcnt']

subdir('gpu')
model_gpu_sources = model_sources # the chip without the kernel, for tests
subdir('kernel')
