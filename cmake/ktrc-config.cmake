# What `find_package(ktrc)` gives another project.

cmake_path(SET KTRC_EXECUTABLE NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../../bin/ktrc)

# ktrc_add_executable(NAME FILE [OPTIONS option...]) builds NAME, in the current binary folder, from a job or
# transformation. Give paths among the options in full.
function(ktrc_add_executable name file)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" OPTIONS)
  cmake_path(ABSOLUTE_PATH file)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${KTRC_EXECUTABLE} ${file} -o ${output} --depfile ${output}.d ${given_OPTIONS}
    DEPENDS ${file} ${KTRC_EXECUTABLE}
    DEPFILE ${output}.d
    VERBATIM)
  add_custom_target(ktrc_${name} ALL DEPENDS ${output})
endfunction()
