find_package(Catch2 REQUIRED)

set(CLGAUGE_BASELINES ${PROJECT_SOURCE_DIR}/results/baselines CACHE PATH
    "The folder of baselines that ctest holds drivers to")
set(CLGAUGE_TIERS smoke nightly CACHE STRING "The suites that ctest lists: smoke, nightly, exhaustive")

# Their time goes into the libraries and the drivers; optimising them only slows the build.
add_compile_options(-O0)

add_subdirectory(drivers)
if(NOT BUILD_TESTING)
  return()
endif()

clgauge_add_tests(BASELINE ${CLGAUGE_BASELINES} SUITES ${CLGAUGE_TIERS})

add_library(clgauge_fault_layer MODULE layer/fault_layer.cpp)
# Reproducers load it too, and have no sanitizer.
target_compile_options(clgauge_fault_layer PRIVATE -fno-sanitize=all)
# Its copy of the C++ library must not stand in for a driver's.
target_link_options(clgauge_fault_layer PRIVATE -fno-sanitize=all LINKER:--exclude-libs,ALL)
target_link_libraries(clgauge_fault_layer PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(clgauge_fault_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})

add_library(clgauge_wrong_libm MODULE layer/wrong_libm.cpp)
target_compile_options(clgauge_wrong_libm PRIVATE -fno-sanitize=all)
target_link_options(clgauge_wrong_libm PRIVATE -fno-sanitize=all)

file(GLOB self_tests CONFIGURE_DEPENDS self/*.cpp)
list(FILTER self_tests EXCLUDE REGEX "/main\\.cpp$")
add_executable(clgauge_self_tests self/main.cpp)
clgauge_sources(clgauge_self_tests ${self_tests})
target_link_libraries(clgauge_self_tests PRIVATE clgauge_harness Catch2::Catch2)
target_compile_definitions(clgauge_self_tests PRIVATE
  CLGAUGE_PROGRAM="$<TARGET_FILE:clgauge>"
  CLGAUGE_FAULT_LAYER="$<TARGET_FILE:clgauge_fault_layer>"
  CLGAUGE_WRONG_LIBM="$<TARGET_FILE:clgauge_wrong_libm>"
  CLGAUGE_DISCOVERY="${CMAKE_CURRENT_BINARY_DIR}/clgauge-tests/discovery.cmake"
  CLGAUGE_CTEST="${CMAKE_CTEST_COMMAND}"
  CLGAUGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(clgauge_self_tests clgauge clgauge_driver_tests clgauge_fault_layer clgauge_wrong_libm)

list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR})
include(Catch)
catch_discover_tests(clgauge_self_tests TEST_PREFIX self/ EXTRA_ARGS --rng-seed 1
  PROPERTIES LABELS self TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:")

if(TARGET clgauge_screen_8)
  add_test(NAME "self/vector screens share no code with other processors"
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
            "-DOBJECTS=$<TARGET_OBJECTS:clgauge_screen_4>;$<TARGET_OBJECTS:clgauge_screen_8>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/self/vector_symbols.cmake)
  set_tests_properties("self/vector screens share no code with other processors" PROPERTIES LABELS self)
endif()

set(install_test "self/the installed program and CMake package work away from the sources")
add_test(NAME ${install_test}
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DVERSION=${PROJECT_VERSION} -DGENERATOR=${CMAKE_GENERATOR}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/self/install.cmake)
set_tests_properties(${install_test} PROPERTIES LABELS self)
