file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
movenext_add_suite(embedding ${sources})
