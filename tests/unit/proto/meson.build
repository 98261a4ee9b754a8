unit_tests += [['receipt', files('test_receipt.c'), [proto, sodium]]]
unit_tests += [['frame', files('test_frame.c'), [proto]]]
unit_tests += [['recorded_streams', files('test_recorded_streams.c'), [proto, sodium]]]
