if(TARGET keel::io)
  target_sources(keel_tests PRIVATE add_scene_test.cpp scene_file_test.cpp writing_test.cpp)
  target_link_libraries(keel_tests PRIVATE keel::io)
endif()
