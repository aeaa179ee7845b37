cmake_minimum_required(VERSION 3.25)
project(clgauge VERSION 0.2.0 DESCRIPTION "Accuracy tests for OpenCL drivers" LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(CTest)
include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/DriverTests.cmake)
include(cmake/Embed.cmake)
include(cmake/Probes.cmake)

# The reference relies on each floating-point operation rounding exactly as written.
add_compile_options(-Wall -Wextra -ffp-contract=off)
include_directories(${PROJECT_SOURCE_DIR})

add_subdirectory(reference)
add_subdirectory(harness)
add_subdirectory(suites)
include(cmake/Install.cmake)
