sluice_library(scripts resources.cpp)
target_link_libraries(sluice_scripts PRIVATE Qt6::Core)
sluice_resources(scripts
    lua/decide.lua lua/lease.lua lua/meta.lua lua/prelude.lua lua/retune.lua lua/sequence.lua lua/standalone.lua
    lua/algorithms/bucket.lua lua/algorithms/counter.lua lua/algorithms/log.lua lua/algorithms/nginx.lua
    lua/algorithms/slots.lua lua/algorithms/weighted.lua)
