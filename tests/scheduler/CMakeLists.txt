file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
movenext_add_suite(scheduler ${sources} world.cpp)
movenext_add_suite(threads threads/threads_test.cpp)

file(GLOB sources CONFIGURE_DEPENDS model/*.cpp)
movenext_add_suite(model ${sources})
