if(NOT KEEL_BOX2D_ADAPTER STREQUAL box2d) # version 3 has no exact restore
  return()
endif()

add_executable(keel_example_enet_duel main.cpp)
keel_configure_target(keel_example_enet_duel)
set_target_properties(keel_example_enet_duel PROPERTIES OUTPUT_NAME enet_duel)
target_link_libraries(keel_example_enet_duel PRIVATE keel::box2d keel::net ENet::ENet)

add_test(NAME example.enet_duel COMMAND ${CMAKE_COMMAND}
  -DPROGRAM=$<TARGET_FILE:keel_example_enet_duel> -P ${CMAKE_CURRENT_SOURCE_DIR}/play_both.cmake)
