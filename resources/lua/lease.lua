-- Renews the lease on keys, or removes them.
--
-- KEYS  the keys
-- ARGV  the lease in ms or 0 to remove
if ARGV[1] == '0' then
  return redis.call('UNLINK', unpack(KEYS))
end
for index = 1, #KEYS do
  redis.call('PEXPIRE', KEYS[index], ARGV[1])
end
return 0
