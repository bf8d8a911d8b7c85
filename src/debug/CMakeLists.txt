target_sources(keel_keel PRIVATE debug_draw.cpp marks.cpp outlines.cpp pen.cpp statistics.cpp)
