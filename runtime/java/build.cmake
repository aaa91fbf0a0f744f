set(mask_data ${CMAKE_CURRENT_LIST_DIR}/text/java-masks.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${mask_data})
file(READ ${mask_data} mask_text)
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/java/java-masks.inc @ONLY CONTENT "R\"table(@mask_text@)table\"\n")
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/text/locale_masks.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/java)
