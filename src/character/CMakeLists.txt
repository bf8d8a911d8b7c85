target_sources(keel_keel PRIVATE
  character_spec.cpp
  characters.cpp
  drive.cpp
  half_spaces.cpp
  move.cpp
  probe.cpp
  pushing.cpp
  riding.cpp
  separation.cpp
  walker.cpp
)
