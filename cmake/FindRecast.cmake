# Finds Recast and Detour as Recast::Recast, Recast::Detour and Recast::DetourCrowd: the game's own
# targets, or else the package of Recast 1.6, or else bare libraries such as Debian's. It is installed
# with Keel's package, for those who link keel::nav statically.

set(_recast_libraries Recast Detour DetourCrowd)
if(NOT TARGET RecastNavigation::DetourCrowd AND NOT TARGET DetourCrowd)
  find_package(recastnavigation CONFIG QUIET)
endif()

include(FindPackageHandleStandardArgs)
if(TARGET RecastNavigation::DetourCrowd OR TARGET DetourCrowd)
  set(Recast_FOUND TRUE)
else()
  find_path(Recast_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
  foreach(_recast_library IN LISTS _recast_libraries)
    find_library(Recast_${_recast_library}_LIBRARY ${_recast_library})
    mark_as_advanced(Recast_INCLUDE_DIR Recast_${_recast_library}_LIBRARY)
  endforeach()
  find_package_handle_standard_args(Recast
    REQUIRED_VARS Recast_Recast_LIBRARY Recast_Detour_LIBRARY Recast_DetourCrowd_LIBRARY
    Recast_INCLUDE_DIR)
endif()
if(NOT Recast_FOUND OR TARGET Recast::Detour)
  return()
endif()

foreach(_recast_library IN LISTS _recast_libraries)
  set(_recast_target Recast::${_recast_library})
  add_library(${_recast_target} INTERFACE IMPORTED)
  if(TARGET RecastNavigation::DetourCrowd)
    target_link_libraries(${_recast_target} INTERFACE RecastNavigation::${_recast_library})
  elseif(TARGET DetourCrowd)
    target_link_libraries(${_recast_target} INTERFACE ${_recast_library})
  else()
    target_link_libraries(${_recast_target} INTERFACE ${Recast_${_recast_library}_LIBRARY})
    target_include_directories(${_recast_target} INTERFACE ${Recast_INCLUDE_DIR})
  endif()
endforeach()
target_link_libraries(Recast::DetourCrowd INTERFACE Recast::Detour)
if(TARGET RecastNavigation::DetourCrowd OR TARGET DetourCrowd)
  return()
endif()

# A bare library does not say which of Detour's two options it was built with, but its symbols do.
include(CheckCXXSourceCompiles)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_QUIET ON)
set(CMAKE_REQUIRED_LIBRARIES Recast::Detour)
check_cxx_source_compiles([[
  #define DT_POLYREF64
  #include <DetourNavMesh.h>
  int main() { return dtNavMesh().isValidPolyRef(1); }]] Recast_DT_POLYREF64)
check_cxx_source_compiles([[
  #define DT_VIRTUAL_QUERYFILTER
  #include <DetourNavMeshQuery.h>
  struct Filter : dtQueryFilter {};
  int main() { static Filter filter; return filter.getIncludeFlags(); }]] Recast_DT_VIRTUAL_QUERYFILTER)
cmake_pop_check_state()
foreach(_recast_option DT_POLYREF64 DT_VIRTUAL_QUERYFILTER)
  if(Recast_${_recast_option})
    target_compile_definitions(Recast::Detour INTERFACE ${_recast_option})
  endif()
endforeach()
