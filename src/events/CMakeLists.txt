target_sources(keel_keel PRIVATE
  contact_events.cpp
  dispatcher.cpp
  event_queue.cpp
  pair_set.cpp
  sensor_tree.cpp
  trigger_events.cpp
)
