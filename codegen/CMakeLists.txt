ktrc_sources(sources llvm/*.cpp)
add_library(ktrc_codegen_llvm STATIC ${sources})
target_include_directories(ktrc_codegen_llvm SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_options(ktrc_codegen_llvm PRIVATE -O1 -Wno-invalid-offsetof)
target_compile_definitions(ktrc_codegen_llvm PRIVATE KTRC_LINKER="${LLVM_TOOLS_BINARY_DIR}/ld.lld")
target_link_libraries(ktrc_codegen_llvm PUBLIC ktrc_ir PRIVATE LLVM)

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
file(CONFIGURE OUTPUT ${KTRC_SUPPORT_DIR}/link-first.args
     CONTENT "${system_crt1.o}\n${system_crti.o}\n${system_crtbeginT.o}\n")
file(CONFIGURE OUTPUT ${KTRC_SUPPORT_DIR}/link-last.args CONTENT "${inputs}\n${system_crtend.o}\n${system_crtn.o}\n")
