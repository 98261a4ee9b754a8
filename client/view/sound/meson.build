sound = declare_dependency(include_directories: '.')
