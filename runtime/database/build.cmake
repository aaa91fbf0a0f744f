ktrc_runtime_archives(sqlite3)

# An executable that binds late takes the runtime whole, but must still hold only the drivers that it names.
get_target_property(drivers ktrc_runtime SOURCES)
set(others ${drivers})
list(FILTER drivers INCLUDE REGEX /database/drivers/)
list(FILTER others EXCLUDE REGEX /database/drivers/)
set_target_properties(ktrc_runtime PROPERTIES SOURCES "${others}")
add_library(ktrc_drivers STATIC ${drivers})
set_target_properties(ktrc_drivers PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KTRC_SUPPORT_DIR})
target_link_libraries(ktrc_drivers PUBLIC ktrc_runtime)
