-- A script is this prelude, the algorithms that its policy uses, and one driver.
--
-- Each algorithm makes a kernel that mirrors the one in core/limiter/algorithms, which explains the arithmetic. Here
-- getAdmitDelay() is canAdmit() and getDelay() in one, and charge() returns the new level. A kernel also has
-- loadState(key), whose result says whether the key `existed`, and saveState(key, state, ttl).
local algorithms = {}
local call, format, match, tonumber = redis.call, string.format, string.match, tonumber
local floor, ceil, min, max = math.floor, math.ceil, math.min, math.max

-- Numbers are doubles, exact below 2^53. Within that range floor(a / b) and a % b are exact too.
local SATURATED_COUNT = 2 ^ 52 - 1

-- The quotient and remainder of a * b / divisor, where the product may exceed 2^53.
local function multiplyDivide(a, b, divisor)
  local product = a * b
  if product < 9e15 then
    return floor(product / divisor), product % divisor
  end
  local aQuotient, aRemainder = floor(a / divisor), a % divisor
  local quotient, remainder = 0, 0
  local function addToRemainder(amount)
    if remainder >= divisor - amount then
      quotient, remainder = quotient + 1, remainder - (divisor - amount)
    else
      remainder = remainder + amount
    end
  end
  for bit = 52, 0, -1 do
    quotient = quotient * 2
    addToRemainder(remainder)
    if floor(b / 2 ^ bit) % 2 == 1 then
      quotient = quotient + aQuotient
      addToRemainder(aRemainder)
    end
  end
  return quotient, remainder
end

local function multiplyDivideRoundingUp(a, b, divisor)
  local quotient, remainder = multiplyDivide(a, b, divisor)
  return remainder > 0 and quotient + 1 or quotient
end

-- Raises an error for a stored value that cannot be parsed, so that its key is not treated as new.
local function requireParsed(value)
  return value or error({ err = 'ERR a key under the prefix holds a value that Sluice did not write' })
end

-- The base of the kernels whose state is a level and a time.
local function makeLevelKernel()
  return {
    loadState = function(key)
      local text = call('GET', key)
      if not text then
        return { level = 0, time = 0, existed = false, changed = false }
      end
      local level, time = match(text, '^(%d+) (%d+)$')
      return { level = requireParsed(level) + 0, time = time + 0, existed = true, changed = false }
    end,
    saveState = function(key, state, ttl)
      call('PSETEX', key, ttl, format('%d %d', state.level, state.time))
    end,
  }
end

-- The base of the window kernels. getAdmitDelay() returns the delay, or false if the request is rejected.
local function makeWindowKernel(limit)
  return {
    getAdmitDelay = function(_, _, level, cost)
      return level + cost <= limit and 0
    end,
    getRemaining = function(_, _, level)
      return level < limit and limit - level or 0
    end,
  }
end

local function makeKernel(json)
  local rule = cjson.decode(json)
  local kernel = algorithms[rule.algorithm](rule)
  kernel.rule = rule
  kernel.countsRejected = rule.countsRejected == 1
  return kernel
end

local function getServerTime()
  local time = call('TIME')
  return time[1] * 1e6 + time[2]
end

-- The TTL only frees memory: decisions use the times stored in the values. If `lease` is '0', the key expires 1 s
-- after the state's reset time, and that TTL is returned. Otherwise the TTL is `lease`, and 0 is returned.
local function saveWithTtl(kernel, key, state, now, lease)
  if lease ~= '0' then
    kernel.saveState(key, state, lease)
    return 0
  end
  local ttl = max(0, ceil((kernel.getResetTime(state) - now) / 1000)) + 1000
  kernel.saveState(key, state, format('%d', ttl))
  return ttl
end
