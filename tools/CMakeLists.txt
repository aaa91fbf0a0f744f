# The tools need every row of the tables that the linker assembles, so they take these archives whole.

ktrc_sources(sources ktrc/*.cpp)
add_executable(ktrc ${sources})
target_compile_definitions(ktrc PRIVATE KTRC_VERSION="${PROJECT_VERSION}")
target_link_libraries(ktrc PRIVATE ktrc_frontend ktrc_link ktrc_interpreter)
set_property(TARGET ktrc PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,ktrc_runtime,ktrc_frontend)
add_dependencies(ktrc ktrc_llvm ktrc_inline_bitcode)

ktrc_sources(sources ktrc-opt/*.cpp)
add_executable(ktrc-opt ${sources})
target_link_libraries(ktrc-opt PRIVATE ktrc_ir)
set_property(TARGET ktrc-opt PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,ktrc_runtime)
