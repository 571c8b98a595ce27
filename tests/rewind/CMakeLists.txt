movenext_add_suite(rewind clone_test.cpp snapshot_test.cpp)
