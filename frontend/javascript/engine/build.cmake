# Makes each file of prelude/ a string in preludes.inc.
file(GLOB preludes CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/prelude/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${preludes})
set(definitions "")
foreach(prelude IN LISTS preludes)
  cmake_path(GET prelude STEM name)
  file(READ ${prelude} text)
  string(APPEND definitions "constexpr std::string_view ${name}Prelude = R\"prelude(${text})prelude\";\n")
endforeach()
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/engine/preludes.inc @ONLY CONTENT "@definitions@")
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/prelude.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/engine)
