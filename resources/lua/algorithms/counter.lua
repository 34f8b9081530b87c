-- fixed-window, first-hit-window and cooldown-window. Stored as the string "<count> <end> <time>".
function algorithms.counter(rule)
  local limit, window, aligned, extends = rule.limit, rule.window, rule.aligned == 1, rule.extends == 1
  local kernel = makeWindowKernel(limit)

  function kernel.loadState(key)
    local text = call('GET', key)
    if not text then
      return { count = 0, endTime = 0, time = 0, existed = false }
    end
    local count, endTime, time = match(text, '^(%d+) (%d+) (%d+)$')
    return { count = requireParsed(count) + 0, endTime = endTime + 0, time = time + 0, existed = true, changed = false }
  end

  function kernel.saveState(key, state, ttl)
    call('PSETEX', key, ttl, format('%d %d %d', state.count, state.endTime, state.time))
  end

  function kernel.getLevel(state, time)
    return time < state.endTime and state.count or 0
  end

  function kernel.charge(state, time, level, cost)
    if extends or time >= state.endTime then
      state.endTime = (aligned and time - time % window or time) + window
    end
    state.count, state.time = min(level + cost, SATURATED_COUNT), time
    return state.count
  end

  function kernel.getEarliestAdmitTime(state, _, _, cost)
    return cost <= limit and state.endTime
  end

  function kernel.getResetTime(state)
    return state.endTime
  end

  function kernel.migrateState(oldKernel, state, time)
    state.endTime = (aligned and time - time % window or state.endTime - oldKernel.rule.window) + window
    state.time = time
  end

  return kernel
end
