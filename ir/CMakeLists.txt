ktrc_sources(sources *.cpp)
add_library(ktrc_ir STATIC ${sources})
target_link_libraries(ktrc_ir PUBLIC ktrc_runtime)
