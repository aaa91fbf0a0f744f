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
target_link_options(ktrc_llvm PRIVATE -Wno-unused-command-line-argument)
target_link_libraries(ktrc_llvm PRIVATE LLVM)

ktrc_sources(sources link/*.cpp)
add_library(ktrc_link STATIC ${sources})
target_compile_definitions(ktrc_link PRIVATE KTRC_LINKER="${LLVM_TOOLS_BINARY_DIR}/ld.lld")
target_link_libraries(ktrc_link PUBLIC ktrc_ir)
target_link_options(ktrc_link INTERFACE LINKER:--export-dynamic-symbol=_ZN4ktrc*,--export-dynamic-symbol=_ZNK4ktrc*
                    LINKER:--export-dynamic-symbol=_ZN3fmt*)

# What every executable is linked with, besides its own object and the runtime, as a response file for lld.
get_property(inputs GLOBAL PROPERTY KTRC_RUNTIME_ARCHIVES)
list(REMOVE_DUPLICATES inputs)
foreach(name libstdc++.a libm.a libgcc.a libgcc_eh.a libc.a crt1.o crti.o crtbeginT.o crtend.o crtn.o)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
                  OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE)
  file(REAL_PATH ${path} path)
  set(system_${name} ${path})
  if(name MATCHES "^lib")
    list(APPEND inputs ${path})
  endif()
endforeach()
list(JOIN inputs "\n" inputs)
# nostart-stop-gc keeps the rows of the tables that the linker assembles (runtime/base/registry.h).
set(flags "-static --gc-sections --icf=safe --eh-frame-hdr -z nostart-stop-gc")
file(CONFIGURE OUTPUT ${KTRC_SUPPORT_DIR}/link-first.args
     CONTENT "${flags}\n${system_crt1.o}\n${system_crti.o}\n${system_crtbeginT.o}\n")
file(CONFIGURE OUTPUT ${KTRC_SUPPORT_DIR}/link-last.args CONTENT "${inputs}\n${system_crtend.o}\n${system_crtn.o}\n")
