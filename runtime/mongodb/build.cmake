# Only the driver's headers are needed here: executables load the library.
find_path(KTRC_MONGOC_HEADERS mongoc/mongoc.h PATH_SUFFIXES libmongoc-1.0 REQUIRED)
find_path(KTRC_BSON_HEADERS bson/bson.h PATH_SUFFIXES libbson-1.0 REQUIRED)
file(GLOB mongodb_sources ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
set_source_files_properties(${mongodb_sources} PROPERTIES COMPILE_OPTIONS
                            "-isystem${KTRC_MONGOC_HEADERS};-isystem${KTRC_BSON_HEADERS}")
