client_net = declare_dependency(include_directories: '.', dependencies: [proto, threads])
