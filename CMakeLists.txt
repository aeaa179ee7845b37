cmake_minimum_required(VERSION 4.4)
project(clgauge VERSION 0.2.0 DESCRIPTION "Accuracy tests for OpenCL drivers" LANGUAGES CXX)

# The code is written for GCC 16. It also compiles with 13, which is what GPU machines have.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "clgauge needs GCC 16, or at least 13, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Name a newer one in CXX, and configure "
    "again with --fresh. docs/installing.md says how to get one.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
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
include(cmake/Sources.cmake)

# The reference relies on each floating-point operation rounding exactly as written.
add_compile_options(-Wall -Wextra -ffp-contract=off)
# Nothing needs a C++ library at run time. The system's may be older than the compiler's; and some
# drivers, such as Intel's, bring their own, and fail to load into a process that has an older one.
add_link_options(-static-libstdc++ -static-libgcc)

add_subdirectory(reference)
add_subdirectory(harness)
add_subdirectory(suites)
include(cmake/Install.cmake)
