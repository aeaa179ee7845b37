clgauge_embed(embedded.cpp kernels/cl/*.cl kernels/cl/templates/* suites/*.toml suites/toolchains/*.toml
              harness/report/page.html harness/repro/repro.c.in)
clgauge_ship_probes(probes)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
file(GLOB translation files.cpp tool.cpp translate/*.cpp)
list(FILTER translation EXCLUDE REGEX "/main\\.cpp$")
file(GLOB cold cli/*.cpp isolate/*.cpp kernel/*.cpp layout/*.cpp plan/*.cpp repro/*.cpp toolchain/*.cpp)
list(FILTER cold EXCLUDE REGEX "/main\\.cpp$")
list(REMOVE_ITEM sources ${translation} ${cold})

# What the build itself runs is kept apart, so that few changes translate the probes again.
add_library(clgauge_translation STATIC)
clgauge_sources(clgauge_translation ${translation})
target_link_libraries(clgauge_translation PUBLIC Boost::headers)
add_executable(clgauge_translate_probe translate/main.cpp)
target_link_libraries(clgauge_translate_probe PRIVATE clgauge_translation)

add_library(clgauge_cold OBJECT)
clgauge_sources(clgauge_cold ${cold})
add_library(clgauge_harness STATIC $<TARGET_OBJECTS:clgauge_cold> ${probes} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
clgauge_sources(clgauge_harness ${sources})

# No time is spent in these, and they compile twice as fast this way.
foreach(target clgauge_cold clgauge_translation clgauge_translate_probe)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

foreach(target clgauge_cold clgauge_harness)
  target_compile_definitions(${target} PRIVATE CLGAUGE_VERSION="${PROJECT_VERSION}")
  target_include_directories(${target} SYSTEM PRIVATE ${TOML_INCLUDE_DIR} ${OPENCL_HPP_INCLUDE_DIR})
  target_link_libraries(${target}
    PUBLIC clgauge_reference clgauge_translation nlohmann_json::nlohmann_json
    PRIVATE Boost::program_options OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})
endforeach()

add_executable(clgauge cli/main.cpp)
target_link_libraries(clgauge PRIVATE clgauge_harness)
