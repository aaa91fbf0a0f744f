add_subdirectory(binder)

# The tools need every row of the tables that the linker assembles, so they take these archives whole.

ktrc_sources(sources ktrc/*.cpp)
add_executable(ktrc ${sources})
target_compile_definitions(ktrc PRIVATE KTRC_VERSION="${PROJECT_VERSION}")
target_link_libraries(ktrc PRIVATE ktrc_binder ktrc_drivers ktrc_link)
set_property(TARGET ktrc PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,ktrc_runtime,ktrc_frontend,ktrc_binder,ktrc_drivers)
add_dependencies(ktrc ktrc_llvm ktrc_inline_bitcode)

foreach(tool pan kitchen)
  configure_file(ktrc/drop-in.sh.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${tool}.sh @ONLY)
endforeach()

ktrc_sources(sources ktrc-opt/*.cpp)
add_executable(ktrc-opt ${sources})
target_link_libraries(ktrc-opt PRIVATE ktrc_ir)
set_property(TARGET ktrc-opt PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,ktrc_runtime)

add_executable(bundle-starter bundle-starter/main.cpp)
target_link_options(bundle-starter PRIVATE -static -s -Wno-unused-command-line-argument)
set_target_properties(bundle-starter PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${KTRC_SUPPORT_DIR})
add_dependencies(ktrc bundle-starter)
set_source_files_properties(ktrc/bundle.cpp PROPERTIES
                            COMPILE_DEFINITIONS KTRC_SYSTEM_LIBRARIES="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
