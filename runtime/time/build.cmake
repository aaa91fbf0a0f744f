find_path(KTRC_ZONEINFO tzdata.zi PATHS /usr/share/zoneinfo REQUIRED)
set(zone_tables ${CMAKE_CURRENT_BINARY_DIR}/time/zone_tables.inc)
set(zone_script ${CMAKE_CURRENT_LIST_DIR}/embed_zones.py)
set(zone_names ${CMAKE_CURRENT_LIST_DIR}/java-zone-names.tsv)
add_custom_command(
  OUTPUT ${zone_tables}
  COMMAND Python3::Interpreter ${zone_script} ${KTRC_ZONEINFO} ${zone_names} ${zone_tables}
  DEPENDS ${zone_script} ${zone_names} ${KTRC_ZONEINFO}/tzdata.zi)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/time_zone.cpp PROPERTIES
                            OBJECT_DEPENDS ${zone_tables}
                            INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/time)
