ktrc_sources(sources interpreter/*.cpp)
add_library(ktrc_interpreter STATIC ${sources})
set_target_properties(ktrc_interpreter PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KTRC_SUPPORT_DIR})
target_link_libraries(ktrc_interpreter PUBLIC ktrc_ir)

# ktrc loads this when it needs it, and lends it the IR's functions.
ktrc_sources(sources llvm/*.cpp)
add_library(ktrc_llvm MODULE ${sources})
set_target_properties(ktrc_llvm PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${KTRC_SUPPORT_DIR})
target_include_directories(ktrc_llvm SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(ktrc_llvm PRIVATE -O1 -fPIC -Wno-invalid-offsetof)
target_link_libraries(ktrc_llvm PRIVATE LLVM)

ktrc_sources(sources link/*.cpp)
add_library(ktrc_link STATIC ${sources})
target_compile_definitions(ktrc_link PRIVATE KTRC_LINKER="${LLVM_TOOLS_BINARY_DIR}/ld.lld")
target_link_libraries(ktrc_link PUBLIC ktrc_ir)
target_link_options(ktrc_link INTERFACE LINKER:--export-dynamic-symbol=_ZN4ktrc*,--export-dynamic-symbol=_ZNK4ktrc*
                    LINKER:--export-dynamic-symbol=_ZN3fmt*)

# What executables are linked with, before and after their own objects, as response files for lld.
function(ktrc_write_link_arguments name flags)
  foreach(file IN LISTS ARGN)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${file}
                    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
    file(REAL_PATH ${path} path)
    list(APPEND flags ${path})
  endforeach()
  list(JOIN flags "\n" flags)
  file(CONFIGURE OUTPUT ${KTRC_SUPPORT_DIR}/${name}.args CONTENT "${flags}\n")
endfunction()

get_property(archives GLOBAL PROPERTY KTRC_RUNTIME_ARCHIVES)
list(APPEND archives ${KTRC_PUGIXML})
list(REMOVE_DUPLICATES archives)
# An archive that no system package provides goes along with ktrc.
foreach(archive IN LISTS archives)
  if(NOT archive MATCHES "^/usr/")
    cmake_path(GET archive FILENAME name)
    configure_file(${archive} ${KTRC_SUPPORT_DIR}/${name} COPYONLY)
    list(REMOVE_ITEM archives ${archive})
    list(APPEND archives -l:${name})
  endif()
endforeach()
# nostart-stop-gc keeps the rows of the tables that the linker assembles (runtime/base/registry.h).
set(common "--gc-sections --icf=safe --eh-frame-hdr -z nostart-stop-gc")
# A shared library must use its own OpenSSL and zlib, not the parts of them that the executable holds.
set(dynamic "--exclude-libs=ALL --dynamic-linker=/lib64/ld-linux-x86-64.so.2 -L/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
ktrc_write_link_arguments(static-first "${common} -static" crt1.o crti.o crtbeginT.o)
ktrc_write_link_arguments(static-last "${archives}" libstdc++.a libm.a libgcc.a libgcc_eh.a libc.a crtend.o crtn.o)
ktrc_write_link_arguments(dynamic-first "${common} ${dynamic}" crt1.o crti.o crtbegin.o)
ktrc_write_link_arguments(dynamic-last "${archives}" libstdc++.a libm.so libgcc.a libgcc_eh.a libc.so crtend.o crtn.o)
