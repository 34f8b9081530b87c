-- sliding-log in a sorted set scored by time, and queue-counter in a list.
-- An entry is "<time> <cost> <running total>", one per timestamp. Only the entries that a search visits are read.
function algorithms.log(rule)
  local limit, lifetime, usesList = rule.limit, rule.lifetime, rule.storage == 'list'
  local TOTAL_MODULUS = SATURATED_COUNT + 1
  local kernel = makeWindowKernel(limit)

  -- Entries are indexed from 0 in stored order; those from `first` to `size - 1` are kept.
  local function getEntry(state, index)
    local entry = state.entries[index]
    if not entry then
      local text = usesList and call('LINDEX', state.key, index) or call('ZRANGE', state.key, index, index)[1]
      local time, cost, total = match(text, '^(%d+) (%d+) (%d+)$')
      entry = { time = requireParsed(time) + 0, cost = cost + 0, total = total + 0 }
      state.entries[index] = entry
    end
    return entry
  end

  local function getCostFrom(state, entry)
    return (state.total - entry.total + entry.cost) % TOTAL_MODULUS
  end

  local function isExpired(_, entry, time)
    return entry.time + lifetime <= time
  end

  local function exceedsCost(state, entry, maxCost)
    return getCostFrom(state, entry) > maxCost
  end

  -- The first index from `low` on for which `predicate` is false. An exponential search, as it is usually near `low`.
  local function findPartitionPoint(state, low, predicate, bound)
    local stride = 1
    while low + stride <= state.size and predicate(state, getEntry(state, low + stride - 1), bound) do
      low, stride = low + stride, stride * 2
    end
    local high = min(low + stride - 1, state.size)
    while low < high do
      local middle = floor((low + high) / 2)
      if predicate(state, getEntry(state, middle), bound) then
        low = middle + 1
      else
        high = middle
      end
    end
    return low
  end

  function kernel.loadState(key)
    local size = call(usesList and 'LLEN' or 'ZCARD', key)
    local state = { key = key, entries = {}, first = 0, size = size, storedSize = size, total = 0, time = 0 }
    state.firstUnsaved, state.existed = size, size > 0
    if size > 0 then
      local newest = getEntry(state, size - 1)
      state.time, state.total = newest.time, newest.total
    end
    return state
  end

  function kernel.saveState(key, state, ttl)
    local keptCount = state.firstUnsaved - state.first
    if keptCount <= 0 and state.existed then
      call('UNLINK', key)
    elseif keptCount > 0 and keptCount < state.storedSize then
      if usesList then
        call('LTRIM', key, state.first, state.firstUnsaved - 1)
      else
        if state.firstUnsaved < state.storedSize then
          call('ZREMRANGEBYRANK', key, '-1', '-1')
        end
        if state.first > 0 then
          call('ZREMRANGEBYRANK', key, '0', state.first - 1)
        end
      end
    end
    local added = {}
    for index = max(state.first, state.firstUnsaved), state.size - 1 do
      local entry = state.entries[index]
      if not usesList then
        added[#added + 1] = format('%d', entry.time)
      end
      added[#added + 1] = format('%d %d %d', entry.time, entry.cost, entry.total)
    end
    if #added > 0 then
      call(usesList and 'RPUSH' or 'ZADD', key, unpack(added))
    end
    call('PEXPIRE', key, ttl)
  end

  -- Sets `state.firstLive` to the index of the oldest unexpired entry, for later calls with the same `time`.
  function kernel.getLevel(state, time)
    state.firstLive = state.time + lifetime <= time and state.size
      or findPartitionPoint(state, state.first, isExpired, time)
    return state.firstLive < state.size and getCostFrom(state, getEntry(state, state.firstLive)) or 0
  end

  function kernel.charge(state, time, level, cost)
    cost = min(cost, SATURATED_COUNT - level)
    if cost == 0 then
      return level
    end
    state.first, state.total = state.firstLive, (state.total + cost) % TOTAL_MODULUS
    if state.size > 0 and state.time == time then
      local newest = getEntry(state, state.size - 1)
      newest.cost, newest.total = newest.cost + cost, state.total
      state.firstUnsaved = min(state.firstUnsaved, state.size - 1)
    else
      state.entries[state.size] = { time = time, cost = cost, total = state.total }
      state.size, state.time = state.size + 1, time
    end
    return level + cost
  end

  function kernel.getEarliestAdmitTime(state, _, _, cost)
    return cost <= limit
      and getEntry(state, findPartitionPoint(state, state.firstLive, exceedsCost, limit - cost) - 1).time + lifetime
  end

  function kernel.getResetTime(state)
    return state.size > 0 and state.time + lifetime or 0
  end

  function kernel.migrateState(oldKernel, state, time)
    oldKernel.getLevel(state, time)
    state.first = state.firstLive
  end

  return kernel
end
