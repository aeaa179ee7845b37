#include "harness/device/opencl.hpp"

#define CLGAUGE_NAME_OF(code) \
  case code: return #code

namespace clgauge {

// Those that a driver may return to a correct program; for any other, the number.
std::string error_name(cl_int status) {
  switch (status) {
    CLGAUGE_NAME_OF(CL_DEVICE_NOT_AVAILABLE);
    CLGAUGE_NAME_OF(CL_COMPILER_NOT_AVAILABLE);
    CLGAUGE_NAME_OF(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    CLGAUGE_NAME_OF(CL_OUT_OF_RESOURCES);
    CLGAUGE_NAME_OF(CL_OUT_OF_HOST_MEMORY);
    CLGAUGE_NAME_OF(CL_BUILD_PROGRAM_FAILURE);
    CLGAUGE_NAME_OF(CL_MAP_FAILURE);
    CLGAUGE_NAME_OF(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    CLGAUGE_NAME_OF(CL_INVALID_COMMAND_QUEUE);
    CLGAUGE_NAME_OF(CL_INVALID_BUILD_OPTIONS);
    CLGAUGE_NAME_OF(CL_INVALID_PROGRAM_EXECUTABLE);
    CLGAUGE_NAME_OF(CL_INVALID_KERNEL_NAME);
    CLGAUGE_NAME_OF(CL_PLATFORM_NOT_FOUND_KHR);
    default: return "error " + std::to_string(status);
  }
}

}  // namespace clgauge
