-- sliding-counter. Stored as a hash: the time "at", and the "current" and "previous" counts at that time.
function algorithms.weighted(rule)
  local limit, window = rule.limit, rule.window
  local kernel = makeWindowKernel(limit)

  local function getAlignedEnd(time)
    return time - time % window + window
  end

  -- The current and previous counts at `time`, which is not before `state.time`.
  function kernel.getCounts(state, time)
    local endTime = getAlignedEnd(state.time)
    if time < endTime then
      return state.current, state.previous
    end
    return 0, time < endTime + window and state.current or 0
  end

  function kernel.loadState(key)
    local fields = call('HMGET', key, 'at', 'current', 'previous')
    if not fields[1] then
      return { time = 0, current = 0, previous = 0, existed = false }
    end
    local time, current, previous = requireParsed(tonumber(fields[1])), tonumber(fields[2]), tonumber(fields[3])
    return { time = time, current = requireParsed(current), previous = requireParsed(previous), existed = true }
  end

  function kernel.saveState(key, state, ttl)
    local current, previous = format('%d', state.current), format('%d', state.previous)
    call('HSET', key, 'at', format('%d', state.time), 'current', current, 'previous', previous)
    call('PEXPIRE', key, ttl)
  end

  function kernel.getLevel(state, time)
    local current, previous = kernel.getCounts(state, time)
    return current + multiplyDivide(previous, getAlignedEnd(time) - time, window)
  end

  function kernel.charge(state, time, level, cost)
    local current, previous = kernel.getCounts(state, time)
    state.time, state.current, state.previous = time, min(current + cost, SATURATED_COUNT), previous
    return level - current + state.current
  end

  function kernel.getEarliestAdmitTime(state, time, _, cost)
    if cost > limit then
      return false
    end
    local current, previous = kernel.getCounts(state, time)
    local maxCount = limit - cost
    if current <= maxCount then
      return getAlignedEnd(time) - (multiplyDivideRoundingUp(maxCount - current + 1, window, previous) - 1)
    end
    return getAlignedEnd(time) + window - (multiplyDivideRoundingUp(maxCount + 1, window, current) - 1)
  end

  function kernel.getResetTime(state)
    return state.current > 0 and getAlignedEnd(state.time) + window
      or state.previous > 0 and getAlignedEnd(state.time) or 0
  end

  function kernel.migrateState(oldKernel, state, time)
    state.current, state.previous = oldKernel.getCounts(state, time)
    state.time = time
  end

  return kernel
end
