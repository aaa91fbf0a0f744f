# Steps, built-ins and operators register themselves, so a new file needs no line in any build script.
function(ktrc_sources variable)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Adds third-party archives, named as for -l, to the runtime. Executables take only the members they use.
function(ktrc_runtime_archives)
  foreach(name IN LISTS ARGN)
    find_library(KTRC_ARCHIVE_${name} lib${name}.a REQUIRED)
    target_link_libraries(ktrc_runtime PUBLIC ${KTRC_ARCHIVE_${name}})
    set_property(GLOBAL APPEND PROPERTY KTRC_RUNTIME_ARCHIVES ${KTRC_ARCHIVE_${name}})
  endforeach()
endfunction()
