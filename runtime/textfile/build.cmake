# The kernel's 64-bit masks are quickest in general registers, where this pass would not leave them.
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/csv_index.cpp PROPERTIES COMPILE_OPTIONS -fno-slp-vectorize)
