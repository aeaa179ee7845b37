# Read by ctest in a build folder that has several configurations.
string(TOLOWER "${CTEST_CONFIGURATION_TYPE}" clgauge_configuration)
set(clgauge_discovery "${CMAKE_CURRENT_LIST_DIR}/${clgauge_configuration}/discovery.cmake")
if(clgauge_configuration AND EXISTS "${clgauge_discovery}")
  include("${clgauge_discovery}")
else()
  # ctest then asks for -C, as it does for any other test.
  add_test(drivers/load NOT_AVAILABLE)
  set_tests_properties(drivers/load PROPERTIES LABELS clgauge)
endif()
