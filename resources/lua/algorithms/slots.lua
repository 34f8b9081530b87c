-- sliding-slots. Stored as a hash of slot number to cost, with the time under "at".
function algorithms.slots(rule)
  local limit, window, slots, slotLimit = rule.limit, rule.window, rule.slots, rule.slotLimit
  local kernel = {}

  local function getSlot(time)
    return floor(time / window) * slots + multiplyDivide(time % window, slots, window)
  end

  function kernel.getSlotStart(slot)
    return floor(slot / slots) * window + multiplyDivideRoundingUp(slot % slots, window, slots)
  end

  -- `order` lists the slots in use, oldest first. Those before `first` have expired, and `total` sums the rest.
  local function addCost(state, slot, cost)
    if not state.costs[slot] then
      state.order[#state.order + 1] = slot
    end
    state.costs[slot], state.total = (state.costs[slot] or 0) + cost, state.total + cost
  end

  function kernel.loadState(key)
    local fields = call('HGETALL', key)
    local state = { order = {}, costs = {}, savedCosts = {}, first = 1, total = 0, time = 0, existed = #fields > 0 }
    for i = 1, #fields, 2 do
      local value = requireParsed(tonumber(fields[i + 1]))
      if fields[i] == 'at' then
        state.time = value
      else
        local slot = requireParsed(tonumber(fields[i]))
        addCost(state, slot, value)
        state.savedCosts[slot] = value
      end
    end
    table.sort(state.order)
    return state
  end

  function kernel.saveState(key, state, ttl)
    local written, expired = { 'at', format('%d', state.time) }, {}
    for i = state.first, #state.order do
      local slot = state.order[i]
      if state.savedCosts[slot] ~= state.costs[slot] then
        written[#written + 1] = format('%d', slot)
        written[#written + 1] = format('%d', state.costs[slot])
      end
      state.savedCosts[slot] = nil
    end
    for slot in pairs(state.savedCosts) do
      expired[#expired + 1] = format('%d', slot)
    end
    call('HSET', key, unpack(written))
    if #expired > 0 then
      call('HDEL', key, unpack(expired))
    end
    call('PEXPIRE', key, ttl)
  end

  -- For later calls, sets `state.slot` to the current slot and `state.firstLive` to the oldest unexpired index.
  function kernel.getLevel(state, time)
    local slot, firstLive, level = getSlot(time), state.first, state.total
    while firstLive <= #state.order and state.order[firstLive] <= slot - slots do
      firstLive, level = firstLive + 1, level - state.costs[state.order[firstLive]]
    end
    state.slot, state.firstLive = slot, firstLive
    return level
  end

  local function getAvailableCost(state, level)
    return min(limit - level, slotLimit - (state.costs[state.slot] or 0))
  end

  function kernel.getAdmitDelay(state, _, level, cost)
    return cost <= getAvailableCost(state, level) and 0
  end

  function kernel.getRemaining(state, _, level)
    return max(0, getAvailableCost(state, level))
  end

  function kernel.charge(state, time, level, cost)
    state.first, state.total, state.time = state.firstLive, level, time
    if level < SATURATED_COUNT then
      addCost(state, state.slot, min(cost, SATURATED_COUNT - level))
    end
    return state.total
  end

  function kernel.getEarliestAdmitTime(state, _, level, cost)
    if cost > slotLimit then
      return false
    end
    local slot, index = state.slot + 1, state.firstLive
    while level + cost > limit do
      slot, level, index = state.order[index] + slots, level - state.costs[state.order[index]], index + 1
    end
    return kernel.getSlotStart(slot)
  end

  function kernel.getResetTime(state)
    return #state.order > 0 and kernel.getSlotStart(state.order[#state.order] + slots) or 0
  end

  function kernel.migrateState(oldKernel, state, time)
    oldKernel.getLevel(state, time)
    local order, costs = state.order, state.costs
    state.order, state.costs, state.first, state.total = {}, {}, 1, 0
    for i = state.firstLive, #order do
      addCost(state, getSlot(min(oldKernel.getSlotStart(order[i] + 1) - 1, state.time)), costs[order[i]])
    end
    state.time = time
  end

  return kernel
end
