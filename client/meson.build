subdir('net')
if get_option('client')
  subdir('model')
  subdir('view')
endif
subdir('cli')
