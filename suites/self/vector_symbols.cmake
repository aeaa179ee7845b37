# A function that an AVX object shares with the others could be the copy that the linker keeps.
execute_process(COMMAND ${NM} --defined-only --extern-only ${OBJECTS}
                OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] [^\n]+" functions "${symbols}")
if(NOT functions)
  message(FATAL_ERROR "nm listed no function")
endif()
list(FILTER functions EXCLUDE REGEX "Dv[48]_d|make_vector_screen")
if(functions)
  message(FATAL_ERROR "compiled for AVX, yet shared: ${functions}")
endif()
