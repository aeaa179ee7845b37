# Read by find_package(clgauge).
if(CMAKE_VERSION VERSION_LESS 3.18)
  set(clgauge_FOUND FALSE)
  set(clgauge_NOT_FOUND_MESSAGE "clgauge needs CMake 3.18 or newer")
  return()
endif()
cmake_policy(VERSION 3.18...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/clgauge-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/DriverTests.cmake")
