-- token-bucket, leaky-bucket and gcra. Stored as the string "<level> <time>"; one token is `unitsPerToken` units.
function algorithms.bucket(rule)
  local size, unitsPerToken, drainRate, ceiling = rule.size, rule.unitsPerToken, rule.drainRate, rule.ceiling
  local fullLevel, queues, tick = size * unitsPerToken, rule.queues == 1, rule.tick
  local kernel = makeLevelKernel()

  local function getDrainEnd(time, fill)
    return time - time % tick + ceil(ceil(fill / drainRate) / tick) * tick
  end

  function kernel.getLevel(state, time)
    local level = state.level - (time - time % tick - (state.time - state.time % tick)) * drainRate
    return level > 0 and level or 0
  end

  function kernel.getAdmitDelay(_, _, level, cost)
    if cost > size or level > ceiling - cost * unitsPerToken then
      return false
    end
    local backlog = queues and level or level - (fullLevel - cost * unitsPerToken)
    return backlog > 0 and ceil(backlog / drainRate) or 0
  end

  function kernel.charge(state, time, level, cost)
    level = level + cost * unitsPerToken
    state.level, state.time = level, time
    return level
  end

  function kernel.getRemaining(_, _, level)
    if queues then
      return level == 0 and 1 or 0
    end
    local available = fullLevel - level
    return available > 0 and (available - available % unitsPerToken) / unitsPerToken or 0
  end

  function kernel.getEarliestAdmitTime(_, time, level, cost)
    return cost <= size and getDrainEnd(time, level - (ceiling - cost * unitsPerToken))
  end

  function kernel.getResetTime(state)
    return getDrainEnd(state.time, state.level)
  end

  function kernel.migrateState(oldKernel, state, time)
    local fill, oldUnitsPerToken = oldKernel.getLevel(state, time), oldKernel.rule.unitsPerToken
    local wholeTokens = floor(fill / oldUnitsPerToken) + (rule.keepsTokens == 1 and size - oldKernel.rule.size or 0)
    if wholeTokens < 0 then
      fill = 0
    elseif wholeTokens >= floor(rule.maxLevel / unitsPerToken) then
      fill = rule.maxLevel
    else
      local fraction = multiplyDivideRoundingUp(fill % oldUnitsPerToken, unitsPerToken, oldUnitsPerToken)
      fill = wholeTokens * unitsPerToken + fraction
    end
    state.level, state.time = fill, time
  end

  return kernel
end
