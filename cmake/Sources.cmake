# Most of a source file's compile time goes into library headers, so a folder compiles as one unit.
option(CMAKE_UNITY_BUILD "Compile the sources of each folder as one unit" ON)

# Gives a target these source files.
function(clgauge_sources target)
  target_sources(${target} PRIVATE FILE_SET SOURCES FILES ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()
