-- Registers a run, so that other processes can share its limiter or chart it.
--
-- KEYS  the run's meta key
-- ARGV  the policy that the caller expects there, the policy to store, the clock's name, the replayed time, the minimum
--       TTL in ms
--
-- Returns the server's TIME, or the stored policy and clock if they differ from the expected ones.
if writeError then
  return writeError
end
local existing = redis.call('HMGET', KEYS[1], 'policy', 'clock')
if existing[1] and (existing[1] ~= ARGV[1] or existing[2] ~= ARGV[3]) then
  return existing[1] .. ' on the ' .. tostring(existing[2]) .. ' clock'
end
-- Redis does not roll back a failed script. Calling PEXPIRE first stops a user whose ACL denies it before a key exists.
local ttl = math.max(redis.call('PTTL', KEYS[1]), tonumber(ARGV[5]))
redis.call('PEXPIRE', KEYS[1], string.format('%d', ttl))
redis.call('HSET', KEYS[1], 'format', '1', 'policy', ARGV[2], 'clock', ARGV[3], 'now_us', ARGV[4])
redis.call('PEXPIRE', KEYS[1], string.format('%d', ttl))
return redis.call('TIME')
