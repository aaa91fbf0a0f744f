# Executables are static, so they carry their own charset tables rather than load iconv's.
set(charset_sources ${CMAKE_CURRENT_BINARY_DIR}/charsets.cpp ${CMAKE_CURRENT_BINARY_DIR}/multi_byte_tables.cpp)
set(charset_inputs ${CMAKE_CURRENT_LIST_DIR}/generate_tables.py ${CMAKE_CURRENT_LIST_DIR}/charsets.tsv)
add_custom_command(
  OUTPUT ${charset_sources}
  COMMAND Python3::Interpreter ${charset_inputs} ${charset_sources}
  DEPENDS ${charset_inputs})
target_sources(ktrc_runtime PRIVATE ${charset_sources})
