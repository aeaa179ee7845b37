add_executable(clgauge_driver_tests main.cpp)
file(GLOB sources discovery.cpp groups.cpp)
clgauge_sources(clgauge_driver_tests ${sources})
target_link_libraries(clgauge_driver_tests PRIVATE clgauge_suites)
# The same name here as in the installed package.
add_executable(clgauge::driver_tests ALIAS clgauge_driver_tests)
set_target_properties(clgauge_driver_tests PROPERTIES EXPORT_NAME driver_tests)
