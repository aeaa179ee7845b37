# The shared library would bring in the system's libstdc++; see CMakeLists.txt.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(nlohmann_json 3.11 REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

find_package(OpenCL REQUIRED)
find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr>=4.2)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)
endif()
