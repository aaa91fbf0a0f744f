ktrc_sources(sources *.cpp)
add_library(ktrc_binder STATIC ${sources})
set_target_properties(ktrc_binder PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KTRC_SUPPORT_DIR})
target_link_libraries(ktrc_binder PUBLIC ktrc_frontend ktrc_interpreter)
