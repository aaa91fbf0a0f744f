# Each file in unit/ is a program, which its own RUN line starts.
ktrc_sources(unit_sources unit/*.cpp)
add_custom_target(unit-programs)
foreach(source IN LISTS unit_sources)
  cmake_path(GET source STEM name)
  add_executable(unit-${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(unit-${name} PRIVATE ktrc_runtime)
  add_dependencies(unit-programs unit-${name})
endforeach()
# These need all the rows of the table of Java classes, and the first emits IR for them.
set_property(TARGET unit-java-table PROPERTY LINK_LIBRARIES ktrc_frontend)
set_property(TARGET unit-java-table unit-java-evaluate PROPERTY LINK_LIBRARY_OVERRIDE WHOLE_ARCHIVE,ktrc_runtime)

configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/bin/lit CONTENT [[#!/bin/sh
exec "@Python3_EXECUTABLE@" -B "@LLVM_INSTALL_PREFIX@/build/utils/lit/lit.py" "$@"
]] @ONLY)
file(CHMOD ${PROJECT_BINARY_DIR}/bin/lit PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

add_custom_target(check COMMAND ${PROJECT_BINARY_DIR}/bin/lit -sv ${CMAKE_CURRENT_BINARY_DIR}
                  DEPENDS ktrc ktrc-opt unit-programs USES_TERMINAL)
