sluice_library(notation clause.cpp setting.cpp)
target_link_libraries(sluice_notation PUBLIC Sluice::base)
