# With the include path of harness/device, what is below it is found, and nothing else is. Only
# that folder names OpenCL's headers, and only harness/system the operating system's.
list(TRANSFORM INCLUDES PREPEND -I)
foreach(pair "harness/system/host.hpp;0" "reference/launch.hpp;0" "harness/model/results.hpp;1"
             "harness/judge/tally.hpp;1" "reference/truth.hpp;1")
  list(GET pair 0 header)
  list(GET pair 1 expected)
  execute_process(COMMAND ${COMPILER} -std=c++23 -E -x c++ ${INCLUDES} -include ${header} /dev/null
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  if(NOT status EQUAL expected)
    message(FATAL_ERROR "including ${header} in harness/device ends with ${status}")
  endif()
endforeach()

file(GLOB_RECURSE files RELATIVE ${SOURCE} ${SOURCE}/harness/*pp ${SOURCE}/reference/*pp)
foreach(file IN LISTS files)
  file(STRINGS ${SOURCE}/${file} opencl REGEX "^#include (<CL/|\"harness/device/(opencl|description))")
  file(STRINGS ${SOURCE}/${file} system REGEX "^#include <(sys/.*|[a-z]+\\.h|csignal)>")
  list(FILTER system EXCLUDE REGEX "mpfr|sleef|immintrin")
  if((opencl AND NOT file MATCHES "^harness/device/") OR (system AND NOT file MATCHES "^harness/system/"))
    message(FATAL_ERROR "${file} has ${opencl}${system}")
  endif()
endforeach()
