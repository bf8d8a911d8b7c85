target_sources(keel_tests PRIVATE
  checksum_test.cpp
  delta_test.cpp
  difference_list_test.cpp
  difference_test.cpp
  restore_test.cpp
  snapshot_bytes_test.cpp
  state_hash_test.cpp)

# To forge a seal.
keel_include(keel_tests xxHash)
