set(prefix ${BUILD}/install-test)
file(REMOVE_RECURSE ${prefix})
execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --prefix ${prefix} COMMAND_ERROR_IS_FATAL ANY)
execute_process(
  COMMAND ${CMAKE_COMMAND} -E env OCL_ICD_VENDORS=pocl.icd
          bin/clgauge run --device pocl --case builtin/fabs/float/default
  WORKING_DIRECTORY ${prefix} COMMAND_ERROR_IS_FATAL ANY)
foreach(file suites/smoke.toml kernels/cl/builtin.cl)
  if(NOT EXISTS ${prefix}/share/clgauge/${file})
    message(FATAL_ERROR "${file} was not installed")
  endif()
endforeach()
