ktrc_sources(sources *.cpp)
add_library(ktrc_ir STATIC ${sources})
set_target_properties(ktrc_ir PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KTRC_SUPPORT_DIR})
target_link_libraries(ktrc_ir PUBLIC ktrc_runtime)
