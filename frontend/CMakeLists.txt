ktrc_sources(sources *.cpp)
add_library(ktrc_frontend STATIC ${sources})
set_target_properties(ktrc_frontend PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KTRC_SUPPORT_DIR})
# Little time is spent in this code, and a good deal in compiling it.
target_compile_options(ktrc_frontend PRIVATE -O1 -fno-inline)
find_library(KTRC_PUGIXML libpugixml.a REQUIRED)
target_link_libraries(ktrc_frontend PUBLIC ktrc_ir ${KTRC_PUGIXML})
include(javascript/engine/build.cmake)
