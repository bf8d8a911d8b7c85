target_sources(keel_tests PRIVATE archive_test.cpp match_player_test.cpp packets_test.cpp
  prediction_test.cpp seating_test.cpp session_test.cpp timeline_test.cpp)
target_include_directories(keel_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(keel_tests PRIVATE keel::net)

# To forge a seal.
keel_include(keel_tests xxHash)
