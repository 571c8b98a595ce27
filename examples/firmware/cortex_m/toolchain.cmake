# Bare-metal Cortex-M with the GNU Arm toolchain. Choose the core with -DCPU=cortex-m0 or cortex-m3.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_CXX_COMPILER arm-none-eabi-g++)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)

set(CPU cortex-m0 CACHE STRING "The core")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CPU)

# Here and not on a target, since the scheduler and the program must agree about exceptions.
set(CMAKE_C_FLAGS_INIT "-mthumb -mcpu=${CPU} -ffunction-sections -fdata-sections")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-use-cxa-atexit")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-nostdlib -Wl,--gc-sections")
