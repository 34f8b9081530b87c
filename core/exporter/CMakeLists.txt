sluice_library(exporter
    client_profile.cpp exporter.cpp
    targets/approximation.cpp targets/envoy.cpp targets/export_context.cpp targets/go.cpp targets/lua.cpp
    targets/nginx.cpp targets/python_limits.cpp targets/rate_limiter_flexible.cpp targets/redis_cell.cpp
    targets/source_text.cpp targets/spring.cpp)
target_link_libraries(sluice_exporter PUBLIC Sluice::analysis Sluice::scripts)
sluice_resources(exporter
    export/application.yaml.in export/cl_throttle.txt.in export/envoy.yaml.in export/envoy_descriptors.yaml.in
    export/envoy_filter.yaml.in export/exempt.conf.in export/limit_req.conf.in export/rate_limit.js.in
    export/rate_limit.py.in export/ratelimit.go.in export/usage.lua.in)
