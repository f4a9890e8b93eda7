# tickproof_add_test(<target> [<option of `tickproof run`>...])
#
# Holds a library target to the suite of its API. CTest gets <target>_conformance::<api>::<group> for each group of
# cases, and <target>_conformance::reports, which leaves <target>_conformance.json, .xml and .html in the build folder.
# With a filter, a shard or an option that `tickproof list` lacks, there is one test instead: <target>_conformance.
#
# A cross build passes on its target and CMAKE_CROSSCOMPILING_EMULATOR, unless the options give --target or --runner.

cmake_policy(VERSION 3.18)

# Sets `result` to one line that a shell splits into the other arguments.
function(_tickproof_shell_line result)
  list(TRANSFORM ARGN REPLACE "'" "'\"'\"'")
  list(JOIN ARGN "' '" line)
  set("${result}" "'${line}'" PARENT_SCOPE)
endfunction()

# The compiler's target, as Rust spells it.
function(_tickproof_triple result)
  set(triple "${CMAKE_C_COMPILER_TARGET}")
  if(NOT triple)
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpmachine OUTPUT_VARIABLE triple OUTPUT_STRIP_TRAILING_WHITESPACE)
  endif()
  if(NOT triple)
    message(FATAL_ERROR "the C compiler does not say what it builds for; give tickproof_add_test a --target")
  endif()
  string(REGEX REPLACE "-w64-(mingw32|windows-gnu)$" "-pc-windows-gnu" triple "${triple}")
  string(REGEX REPLACE "-([a-z0-9_]+-)?linux$" "-linux-gnu" triple "${triple}")
  string(REGEX REPLACE "-([a-z0-9_]+-)?linux-(gnu|musl)" "-unknown-linux-\\2" triple "${triple}")
  string(REGEX REPLACE "^arm-(.*hf)$" "armv7-\\1" triple "${triple}")
  string(REGEX REPLACE "^riscv64-" "riscv64gc-" triple "${triple}")
  set("${result}" "${triple}" PARENT_SCOPE)
endfunction()

function(tickproof_add_test target)
  find_program(TICKPROOF tickproof REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  set(options --lib "$<TARGET_FILE:${target}>" ${ARGN})
  if(NOT options MATCHES ";--cc[;=]")
    set(compiler "${CMAKE_C_COMPILER}")
    if(CMAKE_C_COMPILER_TARGET AND CMAKE_C_COMPILE_OPTIONS_TARGET)
      list(APPEND compiler "${CMAKE_C_COMPILE_OPTIONS_TARGET}${CMAKE_C_COMPILER_TARGET}")
    endif()
    if(CMAKE_SYSROOT)
      list(APPEND compiler "--sysroot=${CMAKE_SYSROOT}")
    endif()
    _tickproof_shell_line(compiler ${compiler})
    list(APPEND options --cc "${compiler}")
  endif()
  if(CMAKE_CROSSCOMPILING AND NOT options MATCHES ";--target[;=]")
    _tickproof_triple(triple)
    list(APPEND options --target "${triple}")
  endif()
  if(CMAKE_CROSSCOMPILING AND CMAKE_CROSSCOMPILING_EMULATOR AND NOT options MATCHES ";--runner[;=]")
    _tickproof_shell_line(runner ${CMAKE_CROSSCOMPILING_EMULATOR})
    list(APPEND options --runner "${runner}")
  endif()

  # The groups depend on the library, so CTest asks for them as it starts.
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}_conformance")
  file(GENERATE OUTPUT "${script}-$<CONFIG>.cmake" CONTENT "include([==[${CMAKE_CURRENT_FUNCTION_LIST_FILE}]==])
_tickproof_add_groups([==[${TICKPROOF}]==] [==[${script}]==] [==[${options}]==])\n")
  get_property(has_many_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configuration "${CMAKE_BUILD_TYPE}")
  if(has_many_configurations)
    set(configuration "\${CTEST_CONFIGURATION_TYPE}")
  endif()
  file(WRITE "${script}.cmake" "include(\"${script}-${configuration}.cmake\")\n")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()

# Sets `result` to the groups of the cases that the other arguments choose, each as `api::group::`.
function(_tickproof_groups result program folder)
  execute_process(COMMAND "${program}" list ${ARGN} WORKING_DIRECTORY "${folder}" OUTPUT_VARIABLE ids ERROR_QUIET)
  string(REGEX MATCHALL "[^\n:]+::[^\n:]+::" groups "${ids}")
  list(REMOVE_DUPLICATES groups)
  set("${result}" "${groups}" PARENT_SCOPE)
endfunction()

# Runs in CTest. The reports are named `stem` with their suffixes.
function(_tickproof_add_groups program stem options)
  get_filename_component(name "${stem}" NAME)
  get_filename_component(folder "${stem}" DIRECTORY)
  set(reports --json "${stem}.json" --junit "${stem}.xml" --html "${stem}.html")
  # A run uses every processor, and some cases measure time.
  set(properties RUN_SERIAL TRUE WORKING_DIRECTORY "${folder}")

  _tickproof_groups(groups "${program}" "${folder}" ${options})
  # Filters add up, so beside one of the caller's a group's name does not choose that group.
  if(groups)
    list(GET groups 0 first)
    _tickproof_groups(chosen "${program}" "${folder}" ${options} "${first}")
  endif()
  list(LENGTH groups count)
  if(count LESS 2 OR NOT chosen STREQUAL first OR options MATCHES ";--shard[;=]")
    add_test("${name}" "${program}" run ${options} ${reports})
    set_tests_properties("${name}" PROPERTIES ${properties})
    return()
  endif()

  # What an earlier run of a group found must not pass for this one's.
  file(REMOVE_RECURSE "${stem}.groups")
  file(MAKE_DIRECTORY "${stem}.groups")
  foreach(filter IN LISTS groups)
    string(REGEX REPLACE "::$" "" group "${filter}")
    string(REPLACE "::" "." file "${group}.json")
    add_test("${name}::${group}" "${program}" run ${options} "${filter}" --json "${stem}.groups/${file}")
    set_tests_properties("${name}::${group}" PROPERTIES ${properties} ENVIRONMENT GITHUB_STEP_SUMMARY=
      SKIP_REGULAR_EXPRESSION "\nerror: nothing was judged: every chosen case is info or skipped")
    list(APPEND tests "${name}::${group}")
    list(APPEND results "${stem}.groups/${file}")
  endforeach()
  # `report` replaces only results that it merged itself.
  if(EXISTS "${stem}.json")
    file(STRINGS "${stem}.json" mark REGEX "\"merged_from\"" LIMIT_COUNT 1)
    if(NOT mark)
      file(REMOVE "${stem}.json")
    endif()
  endif()
  add_test("${name}::reports" "${program}" report ${results} ${reports})
  set_tests_properties("${name}::reports" PROPERTIES DEPENDS "${tests}")
endfunction()
