# Sets SLUICE_COMPILER_ERROR if the C++ compiler is too old. The installed package config includes this file too.
# Clang is accepted for linting and fuzzing, with GCC 16's standard library.
set(SLUICE_COMPILER_ERROR "")
if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16)
        AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
    string(CONCAT SLUICE_COMPILER_ERROR
        "Sluice requires GCC 16, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. "
        "Install it with 'micromamba install -c conda-forge gxx=16' (see docs/install.md), then delete the build directory.")
endif()
