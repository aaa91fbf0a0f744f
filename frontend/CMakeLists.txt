ktrc_sources(sources *.cpp)
add_library(ktrc_frontend STATIC ${sources})
set_target_properties(ktrc_frontend PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KTRC_SUPPORT_DIR})
# Little time is spent in this code, and a good deal in compiling it.
target_compile_options(ktrc_frontend PRIVATE -O1 -fno-inline)
# Without inlining, LLVM 19 specialises small functions, and in doing so loses some of their results.
target_compile_options(ktrc_frontend PRIVATE "SHELL:-mllvm -funcspec-max-iters=0")
find_library(KTRC_PUGIXML libpugixml.a REQUIRED)
target_link_libraries(ktrc_frontend PUBLIC ktrc_ir ${KTRC_PUGIXML})
include(javascript/engine/build.cmake)

# JavaScript's standard library is written in JavaScript, and compiled along with each script.
ktrc_sources(library_files javascript/native/library/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library_files})
foreach(file IN LISTS library_files)
  file(READ ${file} text)
  string(APPEND library_text "R\"js(${text})js\"\n")
endforeach()
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/javascript_library.inc @ONLY
     CONTENT "constexpr std::string_view librarySource =\n@library_text@;\n")
set_source_files_properties(javascript/native/library.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
