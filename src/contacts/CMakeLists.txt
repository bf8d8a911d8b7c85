target_sources(keel_keel PRIVATE burial.cpp contact_events.cpp crowding.cpp lifting.cpp
  neighbours.cpp one_way.cpp rises.cpp rules.cpp sleep.cpp trigger_events.cpp)
