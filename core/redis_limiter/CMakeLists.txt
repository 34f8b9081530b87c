sluice_library(redis_limiter
    injector.cpp redis_limiter.cpp redis_run.cpp run_keys.cpp termination_watcher.cpp)
target_link_libraries(sluice_redis_limiter PUBLIC Sluice::analysis Sluice::redis)
set_target_properties(sluice_redis_limiter PROPERTIES AUTOMOC ON)
target_precompile_headers(sluice_redis_limiter PRIVATE <QObject> <QSet> <QTimer> <deque> <span>)
