file(GLOB script_sources ${CMAKE_CURRENT_LIST_DIR}/script/*.cpp)
set_source_files_properties(${script_sources} PROPERTIES COMPILE_OPTIONS "-isystem;${KTRC_QUICKJS_DIR}")
ktrc_runtime_archives(pcre2-16)
