set(locale_data ${CMAKE_CURRENT_LIST_DIR}/java-locales.tsv)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${locale_data})
file(READ ${locale_data} locale_text)
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/locale/locale_table.inc @ONLY
     CONTENT "constexpr std::string_view localeTable = R\"table(@locale_text@)table\";\n")
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/locale.cpp PROPERTIES
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/locale)
