# What the conformance kit and the test programs share: their flags and one precompiled header.
include_guard(GLOBAL)

# A precompiled header serves only targets with the same flags. So all of these are compiled as parts
# of an executable, which CMake would not do for a library.
function(keel_set_test_flags target)
  target_include_directories(${target} PRIVATE ${keel_SOURCE_DIR}/tests)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${target} PRIVATE ${CMAKE_CXX_COMPILE_OPTIONS_PIE})
  # The tests spend their time in the libraries, so optimising them would only slow the build. The
  # fixture ends a test by throwing.
  keel_compile_options(${target} GNU -O0 $<$<NOT:$<CONFIG:Debug>>:-g0> -fexceptions -frtti
    MSVC /EHsc /GR)
endfunction()

function(keel_configure_tests target)
  keel_set_test_flags(${target})
  target_precompile_headers(${target} REUSE_FROM keel_test_headers)
  if(KEEL_UNITY_TESTS)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
endfunction()

# The header has a target of its own, so that it is not installed among the kit's objects.
file(CONFIGURE OUTPUT test_headers.cpp CONTENT "")
add_library(keel_test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/test_headers.cpp)
keel_configure_target(keel_test_headers)
keel_set_test_flags(keel_test_headers)
target_include_directories(keel_test_headers PRIVATE ${keel_SOURCE_DIR}/include)
keel_link(keel_test_headers PRIVATE GTest)
target_precompile_headers(keel_test_headers PRIVATE <conformance/fixture.hpp> <algorithm> <cmath>)
