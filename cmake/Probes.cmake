# Translates each shipped probe now, so that a test machine needs no Clang, and writes a source file
# that defines shipped_texts (harness/cases/kernel/catalog.hpp). Sets the named list to what to compile.
function(clgauge_ship_probes list_name)
  file(GLOB probes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/cl/probes/*.cl)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/cl/probes/*.h)
  set(includes "")
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/probes.cpp)
  foreach(probe IN LISTS probes)
    cmake_path(GET probe STEM name)
    if(NOT name MATCHES "^[a-z0-9-]+$")
      message(FATAL_ERROR "${probe}: a probe's name may hold only small letters, digits and hyphens")
    endif()
    add_custom_command(OUTPUT ${name}.probe
      COMMAND clgauge_translate_probe ${probe} ${name}.probe
      DEPENDS ${probe} ${headers} clgauge_translate_probe COMMENT "Translating the probe ${name}")
    string(APPEND includes "#include \"${name}.probe\"\n")
    list(APPEND generated ${CMAKE_CURRENT_BINARY_DIR}/${name}.probe)
  endforeach()
  configure_file(${PROJECT_SOURCE_DIR}/cmake/probes.cpp.in probes.cpp @ONLY)
  set(${list_name} ${generated} PARENT_SCOPE)
endfunction()
