std = "lua51"
read_globals = { "redis", "cjson", "struct" }
globals = { "KEYS", "ARGV" }

-- A script is several files joined, so the prelude's locals are in scope in the algorithms and drivers.
local prelude = {
  "algorithms", "call", "format", "match", "floor", "ceil", "min", "max", "SATURATED_COUNT", "multiplyDivide",
  "multiplyDivideRoundingUp", "requireParsed", "makeLevelKernel", "makeWindowKernel", "makeKernel", "getServerTime",
  "saveWithTtl",
}
files["resources/lua/prelude.lua"] = { ignore = { "211", "241" } }
files["resources/lua/algorithms"] = { globals = prelude }
files["resources/lua/sequence.lua"] = { ignore = { "231" } }
files["resources/lua/meta.lua"] = { read_globals = { "writeError" } }
files["resources/lua/decide.lua"] = { read_globals = { "writeError", (table.unpack or unpack)(prelude) } }
files["resources/lua/retune.lua"] = files["resources/lua/decide.lua"]
files["resources/lua/standalone.lua"] = { read_globals = { "rules", (table.unpack or unpack)(prelude) } }
