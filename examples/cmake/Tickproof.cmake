# tickproof_add_test(<target> [<option of `tickproof run`>...])
#
# Adds the CTest test <target>_conformance, which holds a library target to the suite of its API.
# It leaves its reports in the build folder, as <target>_conformance.json, .xml and .html.

find_program(TICKPROOF tickproof REQUIRED)

function(tickproof_add_test target)
  set(name "${target}_conformance")
  add_test(NAME "${name}"
    COMMAND "${TICKPROOF}" run --lib "$<TARGET_FILE:${target}>" --cc "${CMAKE_C_COMPILER}" ${ARGN}
      --json "${name}.json" --junit "${name}.xml" --html "${name}.html")
  # It uses every processor, and some cases measure time.
  set_tests_properties("${name}" PROPERTIES RUN_SERIAL TRUE)
endfunction()
