target_sources(keel_keel PRIVATE debug_draw.cpp joint_marks.cpp marks.cpp outlines.cpp pen.cpp statistics.cpp
  vehicle_marks.cpp)
