-- Migrates keys between two rules of the same algorithm, after advancing their state under the old rule.
--
-- KEYS  the keys
-- ARGV  the time of the change, the lease as for decide.lua, the old and the new rule
--
-- Returns the maximum TTL set, then for each key 1 if it existed plus 2 if it still does.
if writeError then
  return writeError
end
local now, lease = tonumber(ARGV[1]), ARGV[2]
local oldKernel, kernel = makeKernel(ARGV[3]), makeKernel(ARGV[4])
local reply = { 0 }
for index = 1, #KEYS do
  local key = KEYS[index]
  local state = oldKernel.loadState(key)
  local time = max(now, state.time)
  local isKept = oldKernel.getResetTime(state) > time
  if isKept then
    kernel.migrateState(oldKernel, state, time)
    reply[1] = max(reply[1], saveWithTtl(kernel, key, state, now, lease))
  else
    call('UNLINK', key)
  end
  reply[index + 1] = (state.existed and 1 or 0) + (isKept and 2 or 0)
end
return reply
