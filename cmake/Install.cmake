# What is installed, and the packages that hold it.
set(data ${CMAKE_INSTALL_DATADIR}/clgauge)
set(cmake_package ${CMAKE_INSTALL_DATADIR}/cmake/clgauge)

install(TARGETS clgauge EXPORT clgauge-targets)
install(TARGETS clgauge_driver_tests EXPORT clgauge-targets DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/clgauge)
# The program holds these itself; the copies are for reading, and as starting points.
install(DIRECTORY kernels suites DESTINATION ${data}
        FILES_MATCHING PATTERN *.cl PATTERN *.h PATTERN *.toml REGEX "suites/(drivers|layer|self)" EXCLUDE)
install(DIRECTORY results/ DESTINATION ${data})
install(PROGRAMS scripts/slurm-array scripts/install-emulator DESTINATION ${data}/scripts)
install(DIRECTORY docs/ TYPE DOC)
install(FILES CHANGELOG.md TYPE DOC)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(clgauge-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT clgauge-targets NAMESPACE clgauge:: DESTINATION ${cmake_package})
install(FILES cmake/clgauge-config.cmake cmake/DriverTests.cmake cmake/DriverTests.cmake.in
              cmake/DriverTestsByConfiguration.cmake ${PROJECT_BINARY_DIR}/clgauge-config-version.cmake DESTINATION ${cmake_package})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME clgauge-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The clgauge developers")
set(CPACK_PACKAGE_DESCRIPTION "Judges a driver's built-in functions and whole kernels against MPFR and the
OpenCL specification, and shrinks each fault into a bug report.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# A driver to test; Clang for `check` and generated kernels; what `repro` compiles its reproducer with.
set(clangs "clang-22 | clang-21 | clang-20 | clang-19 | clang-18 | clang-17 | clang-16 | clang-15")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd, ${clangs}, gcc, libc6-dev, ocl-icd-opencl-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, clang-15, llvm-spirv-15")
include(CPack)
