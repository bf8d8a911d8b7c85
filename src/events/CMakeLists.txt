target_sources(keel_keel PRIVATE dispatcher.cpp event_queue.cpp held_contacts.cpp pair_set.cpp)
