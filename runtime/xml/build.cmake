ktrc_runtime_archives(expat xml2 lzma z)
find_path(KTRC_LIBXML2_HEADERS libxml/parser.h PATH_SUFFIXES libxml2 REQUIRED)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/xsd.cpp ${CMAKE_CURRENT_LIST_DIR}/xslt.cpp PROPERTIES
                            COMPILE_OPTIONS -isystem${KTRC_LIBXML2_HEADERS})
