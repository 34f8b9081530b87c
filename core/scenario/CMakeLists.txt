sluice_library(scenario scenario.cpp)
target_link_libraries(sluice_scenario PUBLIC Sluice::limiter Sluice::storage Sluice::traffic)
