# Installs the build, moves it, and uses it as a user and as a driver's own CMake project would.
set(work "${BUILD}/install test")
set(prefix ${work}/moved)
file(REMOVE_RECURSE ${work})
execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${work}/first OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
file(RENAME ${work}/first ${prefix})

function(expect pattern)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${work} OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "${ARGN}\ndid not print '${pattern}', but:\n${output}")
  endif()
endfunction()

foreach(file suites/smoke.toml kernels/cl/builtin.cl)
  if(NOT EXISTS ${prefix}/share/clgauge/${file})
    message(FATAL_ERROR "${file} was not installed")
  endif()
endforeach()
expect("^clgauge ${VERSION}\n$" ${prefix}/bin/clgauge --version)
expect("1 pass.*No findings" ${CMAKE_COMMAND} -E env OCL_ICD_VENDORS=pocl.icd
       ${prefix}/bin/clgauge run --device pocl --case builtin/fabs/float/default)

# PoCL stands in for the project's driver, and the loader would find none by itself.
file(STRINGS /etc/OpenCL/vendors/pocl.icd pocl)
set(ENV{OCL_ICD_VENDORS} ${prefix})
file(WRITE ${work}/source/CMakeLists.txt "
cmake_minimum_required(VERSION 3.18)
project(driver NONE)
add_library(driver SHARED IMPORTED)
set_target_properties(driver PROPERTIES IMPORTED_LOCATION ${pocl})
enable_testing()
find_package(clgauge ${VERSION} REQUIRED)
clgauge_add_tests(DRIVER driver \${ARGUMENTS})
")
function(expect_of_configuring pattern arguments)
  list(JOIN arguments "\\;" arguments)
  expect("${pattern}" ${CMAKE_COMMAND} -S source -B build -G "${GENERATOR}" -DCMAKE_PREFIX_PATH=${prefix} "-DARGUMENTS=${arguments}")
endfunction()

# `wanted` is ctest's exit status and then each test's name and status in the JUnit file, which must
# also match `pattern`.
function(expect_of_ctest wanted pattern)
  execute_process(COMMAND ${CMAKE_CTEST_COMMAND} --test-dir build -C Release -L clgauge ${ARGN}
                          --output-junit ${work}/junit.xml
                  WORKING_DIRECTORY ${work} RESULT_VARIABLE found OUTPUT_QUIET)
  file(READ ${work}/junit.xml junit)
  string(REGEX MATCHALL "<testcase [^>]*>" tests "${junit}")
  list(TRANSFORM tests REPLACE ".* name=\"([^\"]*)\".* status=\"([^\"]*)\".*" "\\1=\\2")
  list(SORT tests)
  list(APPEND found ${tests})
  if(NOT found STREQUAL wanted OR NOT junit MATCHES "${pattern}")
    message(FATAL_ERROR "ctest ${ARGN}\ndid not give '${wanted}' and '${pattern}', but '${found}':\n${junit}")
  endif()
endfunction()

expect_of_configuring("unknown suite 'nighty'" "SUITES;nighty")
expect_of_configuring("Build files have been written" "")
expect_of_ctest("0;drivers/load=run;pocl/smoke/float/operators=run" "failures=\"0\"" -R "load|pocl/smoke/float/operators")

expect_of_configuring("Build files have been written" "BASELINE;known.txt;SUITES;nightly;ENVIRONMENT;POCL_DEVICES=basic")
expect_of_ctest("8;drivers/load=fail" "cannot read [^\n]*known.txt")
# Under this baseline a test skips every case, which shows that the baseline reached it.
file(WRITE ${work}/source/known.txt "format 1\nplatform Portable Computing Language\ndevice basic-*\nskip */*\n")
expect_of_ctest("0;pocl/nightly/float/constants=notrun" "Device 0: basic" -R pocl/nightly/float/constants)
