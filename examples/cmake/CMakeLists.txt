cmake_minimum_required(VERSION 3.18)
project(acme_timer C)
enable_testing()

# Yours would build your own sources, against your own copy of the header.
set(HEADERS "${CMAKE_CURRENT_SOURCE_DIR}/../../include/pio-timer")
add_library(acme_timer SHARED ../pio-timer-source/pio_timer.c ../pio-timer-source/imports.c)
target_include_directories(acme_timer PUBLIC "${HEADERS}")

include(Tickproof.cmake)
tickproof_add_test(acme_timer --api pio-timer --include "${HEADERS}")
