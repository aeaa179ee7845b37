# The program needs no C++ library at run time. Some drivers, such as Intel's, bring a newer
# libstdc++ than the system's, and silently fail to load into a process that already has that one.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
find_package(fmt 9 REQUIRED)
add_library(clgauge_fmt STATIC cmake/fmt_library.cpp)
target_include_directories(clgauge_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
find_package(nlohmann_json 3.11 REQUIRED)
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED)

find_program(CLGAUGE_CLANG clang-15 REQUIRED DOC "Translates the shipped probes")

find_package(OpenCL REQUIRED)
find_path(OPENCL_HPP_INCLUDE_DIR CL/opencl.hpp REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(MPFR REQUIRED IMPORTED_TARGET mpfr>=4.2)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  pkg_check_modules(SLEEF REQUIRED IMPORTED_TARGET sleef)
endif()
