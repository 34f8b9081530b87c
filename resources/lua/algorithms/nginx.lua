-- nginx's limit_req. Stored as the string "<excess + 1000> <time>", in thousandths of a request.
function algorithms.nginx(rule)
  local rate, burst, delayThreshold = rule.rate, rule.burst, rule.delayThreshold
  local maxUndelayedLevel = min(burst, delayThreshold + floor((rate - 1) / 1000))
  local kernel = makeLevelKernel()
  kernel.ignoresCost = true

  local function getTimeAtLevel(state, level)
    return (floor(state.time / 1000) + ceil((state.level - level) * 1000 / rate)) * 1000
  end

  function kernel.getLevel(state, time)
    local elapsed = floor(time / 1000) - floor(state.time / 1000)
    return max(0, state.level - floor(elapsed * rate / 1000))
  end

  function kernel.getAdmitDelay(_, _, level)
    return level <= burst and floor(max(0, level - delayThreshold) * 1000 / rate) * 1000
  end

  function kernel.charge(state, time, level)
    state.level, state.time = level + 1000, time
    return state.level
  end

  function kernel.getRemaining(_, _, level)
    return level > maxUndelayedLevel and 0 or floor((maxUndelayedLevel - level) / 1000) + 1
  end

  function kernel.getEarliestAdmitTime(state)
    return getTimeAtLevel(state, burst)
  end

  function kernel.getResetTime(state)
    return getTimeAtLevel(state, 0)
  end

  function kernel.migrateState(oldKernel, state, time)
    state.level, state.time = min(oldKernel.getLevel(state, time), min(rate, 1000) * (rule.maxDuration / 1e6)), time
  end

  return kernel
end
