file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
movenext_add_suite(scheduler ${sources} world.cpp)
target_link_libraries(scheduler_tests PRIVATE movenext::trace)
movenext_add_suite(threads threads/threads_test.cpp threads/sleeping_test.cpp threads/real_time_test.cpp
                   threads/interrupt_queue_test.cpp threads/worker_test.cpp)

file(GLOB sources CONFIGURE_DEPENDS model/*.cpp)
movenext_add_suite(model ${sources})
