# Read by find_package(clgauge). Drivers' own projects load it and DriverTests.cmake with the CMake
# that they have, so these files keep to what 3.18 knows.
if(CMAKE_VERSION VERSION_LESS 3.18)
  set(clgauge_FOUND FALSE)
  set(clgauge_NOT_FOUND_MESSAGE "clgauge needs CMake 3.18 or newer")
  return()
endif()
cmake_policy(VERSION 3.18...4.4)
include("${CMAKE_CURRENT_LIST_DIR}/clgauge-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/DriverTests.cmake")
