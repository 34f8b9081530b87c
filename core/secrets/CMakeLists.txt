sluice_library(secrets detection.cpp masking.cpp)
target_link_libraries(sluice_secrets PUBLIC Sluice::base PRIVATE Qt6::Core)
