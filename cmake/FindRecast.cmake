# Finds Recast and Detour, whose Debian package has no config file, as Recast::Recast,
# Recast::Detour and Recast::DetourCrowd. It is installed with Keel's package, for those who link
# keel::nav statically.

find_path(Recast_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation)
find_library(Recast_Recast_LIBRARY Recast)
find_library(Recast_Detour_LIBRARY Detour)
find_library(Recast_DetourCrowd_LIBRARY DetourCrowd)
mark_as_advanced(Recast_INCLUDE_DIR Recast_Recast_LIBRARY Recast_Detour_LIBRARY
  Recast_DetourCrowd_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Recast
  REQUIRED_VARS Recast_Recast_LIBRARY Recast_Detour_LIBRARY Recast_DetourCrowd_LIBRARY
  Recast_INCLUDE_DIR)

foreach(_recast_library Recast Detour DetourCrowd)
  if(Recast_FOUND AND NOT TARGET Recast::${_recast_library})
    add_library(Recast::${_recast_library} UNKNOWN IMPORTED)
    set_target_properties(Recast::${_recast_library} PROPERTIES
      IMPORTED_LOCATION ${Recast_${_recast_library}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${Recast_INCLUDE_DIR})
  endif()
endforeach()
if(Recast_FOUND)
  set_property(TARGET Recast::DetourCrowd PROPERTY INTERFACE_LINK_LIBRARIES Recast::Detour)
endif()
