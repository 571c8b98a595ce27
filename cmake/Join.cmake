# For the project's own builds that run once from start to end.
option(MOVENEXT_JOIN_SOURCES "Compile the library and each large suite as one file, which is quicker" OFF)

# Names in the target's unnamed namespaces must differ from file to file.
function(movenext_join target)
    if(MOVENEXT_JOIN_SOURCES AND TARGET ${target})
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
        # g++ would spend a tenth of its time on collecting garbage.
        target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=2000000>)
    endif()
endfunction()

foreach(archive IN LISTS movenext_archives)
    movenext_join(${archive})
endforeach()
