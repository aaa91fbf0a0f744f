cmake_minimum_required(VERSION 3.25)

# Runtime helpers become bitcode that the back end reads, so the compiler must match the LLVM library.
set(CMAKE_C_COMPILER clang-19 CACHE STRING "")
set(CMAKE_CXX_COMPILER clang++-19 CACHE STRING "")
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
project(ktrc VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Options.cmake)
include(cmake/Sources.cmake)

add_subdirectory(runtime)
add_subdirectory(ir)
add_subdirectory(frontend)
add_subdirectory(codegen)
add_subdirectory(tools)
add_subdirectory(test)

include(cmake/Package.cmake)
