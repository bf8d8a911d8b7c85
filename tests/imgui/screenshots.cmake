# Has the sandbox draw each example scene that this build can run, and a replay at two steps.

function(take_screenshot digest file steps)
  file(REMOVE shot.png)
  execute_process(COMMAND ${SANDBOX} ${file} --steps ${steps} --width 800 --height 600
    --screenshot shot.png COMMAND_ERROR_IS_FATAL ANY)
  file(SHA256 shot.png hash)
  set(${digest} ${hash} PARENT_SCOPE)
endfunction()

file(GLOB scenes ${SCENES}/*.json ${SCENES}/*.gltf)
set(seen "")
foreach(scene IN LISTS scenes)
  execute_process(COMMAND ${KEEL} run ${scene} --steps 30 --record last.replay
    RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE message)
  if(message MATCHES "and build Keel again")
    continue()
  elseif(NOT status EQUAL 0 OR message)
    message(FATAL_ERROR "${scene} does not run cleanly: ${message}")
  endif()
  take_screenshot(digest ${scene} 30)
  list(APPEND seen ${digest})
endforeach()
foreach(steps 0 30)
  take_screenshot(digest last.replay ${steps})
  list(APPEND seen ${digest})
endforeach()

set(distinct ${seen})
list(REMOVE_DUPLICATES distinct)
if(NOT distinct STREQUAL seen)
  message(FATAL_ERROR "Two of the pictures are the same")
endif()
