foreach(mode IN ITEMS installed subproject)
    add_test(NAME library-${mode} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/use-library ${mode} ${PROJECT_BINARY_DIR}
        -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
endforeach()

# Qt Charts would bring the CLI under GPL-3.0, and Qt Gui would make a server install a graphics stack.
if(LINUX)
    add_test(NAME cli-links-no-gui COMMAND ldd $<TARGET_FILE:sluice-cli>)
    set_tests_properties(cli-links-no-gui PROPERTIES
        PASS_REGULAR_EXPRESSION libQt6Core FAIL_REGULAR_EXPRESSION "libQt6(Gui|Widgets|Charts)")
endif()

# Debian 12 has the run-time libraries of GCC 12.
if(LINUX AND SLUICE_STATIC_LIBSTDCXX)
    add_test(NAME programs-need-no-new-runtime
        COMMAND ${CMAKE_OBJDUMP} -T $<TARGET_FILE:sluice> $<TARGET_FILE:sluice-cli>)
    set_tests_properties(programs-need-no-new-runtime PROPERTIES
        PASS_REGULAR_EXPRESSION "GLIBC_2" FAIL_REGULAR_EXPRESSION "GLIBCXX_|CXXABI_|GCC_1[3-9]")
endif()
