clgauge_embed(embedded.cpp kernels/cl/*.cl kernels/cl/templates/* suites/*.toml suites/toolchains/*.toml
              harness/report/page.html harness/repro/repro.c.in)

# What the build itself runs is kept apart, so that few changes translate the probes again.
file(GLOB translation CONFIGURE_DEPENDS files.cpp tool.cpp translate/*.cpp)
list(FILTER translation EXCLUDE REGEX "/main\\.cpp$")
add_library(clgauge_translation STATIC ${translation})
target_link_libraries(clgauge_translation PUBLIC clgauge_fmt Boost::headers)
add_executable(clgauge_translate_probe translate/main.cpp)
target_link_libraries(clgauge_translate_probe PRIVATE clgauge_translation)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(REMOVE_ITEM sources ${translation})
clgauge_ship_probes(sources)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
# No time is spent in these, and they compile twice as fast this way.
file(GLOB cold cli/*.cpp isolate/*.cpp kernel/*.cpp layout/*.cpp plan/*.cpp repro/*.cpp toolchain/*.cpp translate/*.cpp)
set_source_files_properties(${cold} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
add_library(clgauge_harness STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_compile_definitions(clgauge_harness PRIVATE CLGAUGE_VERSION="${PROJECT_VERSION}")
target_include_directories(clgauge_harness SYSTEM PRIVATE ${TOML_INCLUDE_DIR} ${OPENCL_HPP_INCLUDE_DIR})
target_link_libraries(clgauge_harness
  PUBLIC clgauge_reference clgauge_translation nlohmann_json::nlohmann_json
  PRIVATE Boost::program_options OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

# See cmake/Dependencies.cmake.
target_link_options(clgauge_harness INTERFACE -static-libstdc++ -static-libgcc)

add_executable(clgauge cli/main.cpp)
target_link_libraries(clgauge PRIVATE clgauge_harness)
