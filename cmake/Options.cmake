# Compiler and linker settings shared by every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

# What ktrc links into executables; it finds the folder relative to itself.
set(KTRC_SUPPORT_DIR ${PROJECT_BINARY_DIR}/lib/ktrc)

find_program(KTRC_CCACHE ccache)
if(KTRC_CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${KTRC_CCACHE})
endif()

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# No contraction: a fused multiply-add would round differently from Java.
set(KTRC_CODE_FLAGS -march=x86-64-v2 -ffp-contract=off -fno-pic -fno-strict-aliasing -fwrapv)
add_compile_options(${KTRC_CODE_FLAGS} -ffunction-sections -fdata-sections
                    -Wall -Wextra -Wno-missing-field-initializers -Werror)
# Clang 19 blames its callers for what libstdc++ 12 uses inside std::stable_sort.
add_compile_options(-Wno-deprecated-declarations)
add_link_options(-fuse-ld=lld LINKER:--gc-sections LINKER:-z,nostart-stop-gc LINKER:--as-needed)
add_link_options($<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-no-pie>)
include_directories(${PROJECT_SOURCE_DIR})
