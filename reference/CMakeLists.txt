# Plain types, for the code that must know nothing of MPFR or of judging.
add_library(clgauge_plain_types STATIC formatting.cpp)
clgauge_headers(clgauge_plain_types PUBLIC reference/environment.hpp reference/format.hpp
                reference/formatting.hpp reference/launch.hpp reference/real.hpp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp */*.cpp)
list(FILTER sources EXCLUDE REGEX "/(formatting|vector_screen)\\.cpp$")
add_library(clgauge_reference STATIC)
clgauge_sources(clgauge_reference ${sources})
clgauge_headers(clgauge_reference PUBLIC reference)
target_link_libraries(clgauge_reference PUBLIC clgauge_plain_types PkgConfig::MPFR)
# MPFR's macros hide branches and casts in the calling code.
target_compile_definitions(clgauge_reference PRIVATE MPFR_USE_NO_MACRO)

function(add_vector_screen lanes)
  set(name clgauge_screen_${lanes})
  add_library(${name} OBJECT screen/vector_screen.cpp)
  target_compile_definitions(${name} PRIVATE CLGAUGE_LANES=${lanes})
  # Optimised in every configuration, so that no shared inline function is emitted here.
  target_compile_options(${name} PRIVATE -O3 -fno-sanitize=all ${ARGN})
  clgauge_headers(${name} PRIVATE reference)
  target_link_libraries(${name} PRIVATE PkgConfig::SLEEF)
  target_sources(clgauge_reference PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

if(SLEEF_FOUND)
  add_vector_screen(4 -mavx2 -mfma)
  add_vector_screen(8 -mavx512f -mavx512dq -mprefer-vector-width=512)
  target_compile_definitions(clgauge_reference PRIVATE CLGAUGE_X86_SCREENS)
  target_link_libraries(clgauge_reference PRIVATE PkgConfig::SLEEF)
endif()
