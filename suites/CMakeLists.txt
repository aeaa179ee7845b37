find_package(Catch2 REQUIRED)

set(CLGAUGE_BASELINES ${PROJECT_SOURCE_DIR}/results/baselines CACHE PATH
    "The folder of baselines that ctest holds drivers to")
set(CLGAUGE_TIERS smoke nightly CACHE STRING "The suites that ctest lists: smoke, nightly, exhaustive")

# Their time goes into the libraries and the drivers; optimising them only slows the build.
add_compile_options(-O0)

add_library(clgauge_suites INTERFACE)
clgauge_headers(clgauge_suites INTERFACE suites)
target_link_libraries(clgauge_suites INTERFACE clgauge_cli Catch2::Catch2)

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

foreach(preloaded wrong_libm hasty_clock)
  add_library(clgauge_${preloaded} MODULE layer/${preloaded}.cpp)
  target_compile_options(clgauge_${preloaded} PRIVATE -fno-sanitize=all)
  target_link_options(clgauge_${preloaded} PRIVATE -fno-sanitize=all)
endforeach()

file(GLOB self_tests CONFIGURE_DEPENDS self/*.cpp)
list(FILTER self_tests EXCLUDE REGEX "/main\\.cpp$")
add_executable(clgauge_self_tests self/main.cpp)
clgauge_sources(clgauge_self_tests ${self_tests})
target_link_libraries(clgauge_self_tests PRIVATE clgauge_suites)
target_compile_definitions(clgauge_self_tests PRIVATE
  CLGAUGE_PROGRAM="$<TARGET_FILE:clgauge>"
  CLGAUGE_FAULT_LAYER="$<TARGET_FILE:clgauge_fault_layer>"
  CLGAUGE_WRONG_LIBM="$<TARGET_FILE:clgauge_wrong_libm>"
  CLGAUGE_HASTY_CLOCK="$<TARGET_FILE:clgauge_hasty_clock>"
  CLGAUGE_DISCOVERY="${CMAKE_CURRENT_BINARY_DIR}/clgauge-tests/discovery.cmake"
  CLGAUGE_CTEST="${CMAKE_CTEST_COMMAND}"
  CLGAUGE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(clgauge_self_tests clgauge clgauge_driver_tests clgauge_fault_layer clgauge_wrong_libm
                 clgauge_hasty_clock)

list(APPEND CMAKE_MODULE_PATH ${Catch2_DIR})
include(Catch)
# A test needs no driver if its file neither runs the program nor opens a device.
set(with_driver "")
set(without_driver "")
foreach(file IN LISTS self_tests)
  file(STRINGS ${file} uses REGEX "^#include \"(suites/self/program|harness/device/device)")
  cmake_path(GET file STEM name)
  if(uses)
    string(APPEND with_driver "[#${name}],")
    string(APPEND without_driver "~[#${name}]")
  endif()
endforeach()
set(test_properties TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:")
catch_discover_tests(clgauge_self_tests TEST_SPEC "-#" ${with_driver} TEST_PREFIX self/
  EXTRA_ARGS --rng-seed 1 PROPERTIES LABELS self ${test_properties})
catch_discover_tests(clgauge_self_tests TEST_SPEC "-#" ${without_driver} TEST_PREFIX self/
  EXTRA_ARGS --rng-seed 1 PROPERTIES LABELS self-driverless ${test_properties})

set(order_test "self/a folder cannot include one that it does not use")
add_test(NAME ${order_test}
  COMMAND ${CMAKE_COMMAND} -DCOMPILER=${CMAKE_CXX_COMPILER} -DSOURCE=${PROJECT_SOURCE_DIR}
          "-DINCLUDES=$<TARGET_PROPERTY:clgauge_device,INCLUDE_DIRECTORIES>"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/self/folder_order.cmake)
set_tests_properties(${order_test} PROPERTIES LABELS self-driverless)

if(TARGET clgauge_screen_8)
  add_test(NAME "self/vector screens share no code with other processors"
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM}
            "-DOBJECTS=$<TARGET_OBJECTS:clgauge_screen_4>;$<TARGET_OBJECTS:clgauge_screen_8>"
            -P ${CMAKE_CURRENT_SOURCE_DIR}/self/vector_symbols.cmake)
  set_tests_properties("self/vector screens share no code with other processors"
    PROPERTIES LABELS self-driverless)
endif()

set(install_test "self/the installed program and CMake package work away from the sources")
add_test(NAME ${install_test}
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DVERSION=${PROJECT_VERSION} -DGENERATOR=${CMAKE_GENERATOR}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/self/install.cmake)
set_tests_properties(${install_test} PROPERTIES LABELS self)
