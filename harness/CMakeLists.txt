clgauge_embed(embedded.cpp kernels/cl/*.cl suites/*.toml harness/report/page.html)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(clgauge_harness STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_compile_definitions(clgauge_harness PRIVATE CLGAUGE_VERSION="${PROJECT_VERSION}")
target_include_directories(clgauge_harness SYSTEM PRIVATE ${TOML_INCLUDE_DIR} ${OPENCL_HPP_INCLUDE_DIR})
target_link_libraries(clgauge_harness
  PUBLIC clgauge_reference nlohmann_json::nlohmann_json
  PRIVATE Boost::program_options OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

# See cmake/Dependencies.cmake.
target_link_options(clgauge_harness INTERFACE -static-libstdc++ -static-libgcc)

add_executable(clgauge cli/main.cpp)
target_link_libraries(clgauge PRIVATE clgauge_harness)
