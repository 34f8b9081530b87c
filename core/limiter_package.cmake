# Sluice::limiter for other projects, installed or as a subproject.
set(headerDirectory ${CMAKE_INSTALL_INCLUDEDIR}/sluice)
set(packageDirectory ${CMAKE_INSTALL_LIBDIR}/cmake/Sluice)

if(NOT PROJECT_IS_TOP_LEVEL)
    target_include_directories(sluice_limiter INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
endif()

install(TARGETS sluice_limiter sluice_notation sluice_base EXPORT Sluice COMPONENT library
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} ${headerDirectory})
install(FILES include/sluice/limiter.h DESTINATION ${headerDirectory} COMPONENT library)
install(DIRECTORY base limiter notation DESTINATION ${headerDirectory}/core COMPONENT library
    FILES_MATCHING PATTERN *.h)
install(EXPORT Sluice FILE SluiceTargets.cmake NAMESPACE Sluice:: DESTINATION ${packageDirectory} COMPONENT library)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(SluiceConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES SluiceConfig.cmake compiler_check.cmake ${CMAKE_CURRENT_BINARY_DIR}/SluiceConfigVersion.cmake
    DESTINATION ${packageDirectory} COMPONENT library)
