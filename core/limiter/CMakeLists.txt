sluice_library(limiter
    algorithm.cpp limiter.cpp policy.cpp
    algorithms/bucket_kernel.cpp algorithms/counter_kernel.cpp algorithms/log_kernel.cpp algorithms/nginx_kernel.cpp
    algorithms/slots_kernel.cpp algorithms/weighted_kernel.cpp
    nginx/nginx_config.cpp nginx/nginx_directives.cpp)
target_link_libraries(sluice_limiter PUBLIC Sluice::notation)
