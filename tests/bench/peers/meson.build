# The general engines that the benchmarks run beside ours. Nothing else links them.
add_languages('cpp', native: false)

jolt = dependency('', required: false)
prefix = get_option('jolt')
if prefix != '' and host_machine.cpu_family() == 'x86_64'
  # Jolt's headers must see the switches that conda-forge built its library with.
  switches = [
    'SHARED_LIBRARY', 'CROSS_PLATFORM_DETERMINISTIC', 'OBJECT_STREAM', 'USE_AVX2', 'USE_AVX',
    'USE_SSE4_1', 'USE_SSE4_2', 'USE_LZCNT', 'USE_TZCNT', 'USE_F16C',
  ]
  flags = ['-isystem' + prefix / 'include', '-DHAVE_JOLT']
  foreach switch : switches
    flags += '-DJPH_' + switch
  endforeach
  jolt = declare_dependency(
    compile_args: flags,
    include_directories: '.',
    link_args: ['-L' + prefix / 'lib', '-Wl,-rpath,' + prefix / 'lib', '-lJolt'],
  )
endif
# For the C++ files that include Jolt, and never for our own code.
jolt_cpp_args = jolt.found() ? ['-DNDEBUG', '-mavx2', '-mbmi', '-mpopcnt', '-mlzcnt', '-mf16c'] : []
