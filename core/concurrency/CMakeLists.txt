sluice_library(concurrency cancellation.cpp latest_task_runner.cpp parallel.cpp)
target_link_libraries(sluice_concurrency PUBLIC Sluice::base Qt6::Core PRIVATE Threads::Threads)
set_target_properties(sluice_concurrency PROPERTIES AUTOMOC ON)
