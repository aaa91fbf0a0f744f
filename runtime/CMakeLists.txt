ktrc_sources(sources *.cpp)
add_library(ktrc_runtime STATIC ${sources})
set_target_properties(ktrc_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KTRC_SUPPORT_DIR})

# A folder that needs libraries or generated tables says so in its own build.cmake.
ktrc_sources(fragments build.cmake)
foreach(fragment IN LISTS fragments)
  include(${fragment})
endforeach()

# Files named *_inline.cpp are compiled a second time, to the bitcode that stages inline.
ktrc_sources(hot_sources *_inline.cpp)
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_DEFINITIONS KTRC_HOT)
add_library(ktrc_runtime_bitcode OBJECT ${hot_sources})
target_compile_options(ktrc_runtime_bitcode PRIVATE -emit-llvm -fno-slp-vectorize)
target_compile_definitions(ktrc_runtime_bitcode PRIVATE KTRC_BITCODE)
add_custom_command(
  OUTPUT ${KTRC_SUPPORT_DIR}/inline.bc
  COMMAND ${CMAKE_COMMAND} -E make_directory ${KTRC_SUPPORT_DIR}
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link $<TARGET_OBJECTS:ktrc_runtime_bitcode> -o ${KTRC_SUPPORT_DIR}/inline.bc
  DEPENDS ktrc_runtime_bitcode $<TARGET_OBJECTS:ktrc_runtime_bitcode>
  COMMAND_EXPAND_LISTS)
add_custom_target(ktrc_inline_bitcode ALL DEPENDS ${KTRC_SUPPORT_DIR}/inline.bc)
