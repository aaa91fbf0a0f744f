# What `cmake --install` and `cpack` deliver. ktrc finds lib/ktrc relative to itself, so the tree can be moved.

install(TARGETS ktrc DESTINATION bin)
install(PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/pan.sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/kitchen.sh DESTINATION bin)
install(DIRECTORY ${KTRC_SUPPORT_DIR} DESTINATION lib)
install(FILES tools/package/ktrc.1 DESTINATION share/man/man1)
install(FILES tools/package/completion.bash DESTINATION share/bash-completion/completions RENAME ktrc)
install(FILES cmake/ktrc-config.cmake DESTINATION lib/cmake/ktrc)
install(DIRECTORY docs examples DESTINATION share/doc/ktrc)

# ktrc links executables from the static libraries in these packages.
file(STRINGS tools/packages.txt dependencies REGEX "^(lib|zlib|lld|g[+][+]$)")
list(FILTER dependencies EXCLUDE REGEX "cli11|fmt")
list(JOIN dependencies ", " dependencies)
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ktrc maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiles Pentaho Kettle jobs and transformations into native executables")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libllvm19, ${dependencies}")
include(CPack)
