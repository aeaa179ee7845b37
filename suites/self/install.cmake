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
set(ctest ${CMAKE_CTEST_COMMAND} --test-dir build -C Release -L clgauge --output-on-failure)

expect_of_configuring("unknown suite 'nighty'" "SUITES;nighty")
expect_of_configuring("Build files have been written" "")
expect("drivers/load.*0 tests failed out of 2" ${ctest} -R "load|pocl/smoke/float/operators")

expect_of_configuring("Build files have been written" "BASELINE;known.txt;SUITES;nightly;ENVIRONMENT;POCL_DEVICES=basic")
expect("cannot read [^\n]*known.txt.*1 tests failed out of 1" ${ctest})
# Under this baseline a test skips every case, which shows that the baseline reached it.
file(WRITE ${work}/source/known.txt "format 1\nplatform Portable Computing Language\ndevice basic-*\nskip */*\n")
expect("Device 0: basic.*Skipped" ${ctest} -R pocl/nightly/float/constants --verbose)
