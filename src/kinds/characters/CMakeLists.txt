target_sources(keel_keel PRIVATE bearing.cpp characters.cpp drive.cpp handle.cpp hit_boxes.cpp
  kind.cpp move.cpp parting.cpp probe.cpp pushers.cpp pushing.cpp riding.cpp saving.cpp separation.cpp
  shove_walk.cpp shoves.cpp spec.cpp transit.cpp walker.cpp walker_ground.cpp)
