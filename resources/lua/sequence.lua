-- Precedes every script that a ScriptQueue sends, and removes its own keys and arguments from KEYS and ARGV.
-- A call that was pipelined behind another runs only if that one did, so a NOSCRIPT or MOVED cannot reorder them.
--
-- `writeError` is set if the server rejects writes, as a replica or one out of memory does. The sequence number cannot
-- be stored then, so a script returns that error, unless it only removes keys.
local writeError
do
  -- This key never exists, so a cluster replies TRYAGAIN during a slot migration. A script that ran then would fail
  -- partway after deleting a key, because the node would treat that key as migrated.
  table.remove(KEYS)
  local key, sequenceNumber, expected = table.remove(KEYS), table.remove(ARGV), table.remove(ARGV)
  local current = expected ~= '' and redis.call('GET', key) or ''
  local writeReply = redis.pcall('PSETEX', key, '10000', current == expected and sequenceNumber or current)
  if writeReply.err then
    writeError = writeReply
  elseif current ~= expected then
    return redis.error_reply('OUTOFTURN an earlier call has not run')
  end
end
