# Finds ENet, which has no package of its own, and defines ENet::ENet.

find_path(ENet_INCLUDE_DIR enet/enet.h)
find_library(ENet_LIBRARY enet)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ENet REQUIRED_VARS ENet_LIBRARY ENet_INCLUDE_DIR)

if(ENet_FOUND AND NOT TARGET ENet::ENet)
  add_library(ENet::ENet UNKNOWN IMPORTED)
  set_target_properties(ENet::ENet PROPERTIES IMPORTED_LOCATION ${ENet_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${ENet_INCLUDE_DIR})
  target_link_libraries(ENet::ENet INTERFACE "$<$<PLATFORM_ID:Windows>:ws2_32;winmm>")
endif()
