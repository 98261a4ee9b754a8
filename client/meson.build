subdir('net')
if get_option('client')
  subdir('view')
endif
