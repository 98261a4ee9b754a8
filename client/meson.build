subdir('net')
subdir('cli')
if get_option('client')
  subdir('view')
endif
