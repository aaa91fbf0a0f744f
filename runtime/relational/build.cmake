set(collation_data ${CMAKE_CURRENT_LIST_DIR}/java-collation.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${collation_data})
file(READ ${collation_data} collation_text)
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/relational/collation_table.inc @ONLY
     CONTENT "constexpr std::string_view collationTable = R\"table(@collation_text@)table\";\n")
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/collator.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/relational)
