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

# Lets a target, and those that link it, include these files and folders of the project. No target
# has the project's root on its include path, so an include of anything else does not compile.
function(clgauge_headers target scope)
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  foreach(path IN LISTS ARGN)
    cmake_path(GET path PARENT_PATH parent)
    file(MAKE_DIRECTORY ${root}/${parent})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${root}/${path} SYMBOLIC)
  endforeach()
  target_include_directories(${target} ${scope} ${root})
endfunction()
