#include "engine/models/ml/basis/library.hpp"

namespace trawl::ml {

// What CPN ML adds to the Basis. Note that `size` is that of a multiset. Functions that only draw
// charts or choose a report's columns do nothing.
//
// A model can see the order of every result, so each is that of CPN Tools. Under a relation that
// holds for ties, the result of a sort depends on which runs are merged: they pair up like the
// carries of a binary counter. CPN Tools gives the empty list if the relation raises an exception
// in the last merges, and it does not scale `student` by its degrees of freedom.
const std::string_view kNetLibrary = R"ml(
val empty = []
val op ` = CPN'copies
val op ++ = CPN'append
val op ^^ = CPN'append
val op -- = CPN'difference
fun op ** (n, xs) = foldr (fn (x, rest) => n`x ++ rest) [] xs
fun op <<= (a, b) = (b -- a; true) handle Subtract => false
fun op == (a, b) = length a = length b andalso (a <<= b)
fun op << (a, b) = length a < length b andalso (a <<= b)
fun op <><> (a, b) = not (a == b)
fun op >> (a, b) = b << a
fun op >>= (a, b) = b <<= a
val op != = op <><>
val op <<== = op <<=
val op >>== = op >>=
fun CPN'allTrue tests = List.all (fn test => test) tests
fun op % (tests, x) = if CPN'allTrue tests then [x] else []
fun op // (tests, xs) = if CPN'allTrue tests then xs else []
val size = length
fun cf (x, xs) = foldl (fn (y, n) => if x = y then n + 1 else n) 0 xs
val filter = List.filter
val ext_col = map
fun ext_ms f xs = List.concat (map f xs)
fun random [] = raise Empty | random xs = List.nth (xs, CPN'below ("random", length xs))
fun ms_to_col [x] = x | ms_to_col _ = raise no_singleton
fun ms_to_list (xs : 'a ms) = xs
val list_to_ms = ms_to_list
fun CPN'sortRuns unique precedes xs =
  let fun join (newer as x :: xs, older as y :: ys, done) =
            if precedes (x, y) then join (xs, older, x :: done)
            else if unique andalso not (precedes (y, x)) then join (xs, ys, x :: done)
            else join (newer, ys, y :: done)
        | join ([], rest, done) = CPN'revAppend (done, rest)
        | join (rest, [], done) = CPN'revAppend (done, rest)
      fun carry (count, run, stack as older :: below) =
            if count mod 2 = 0 then carry (count div 2, join (run, older, []), below) else run :: stack
        | carry (_, run, []) = [run]
      fun scan ([], _, reversed, count, stack) = carry (count, rev reversed, stack)
        | scan (x :: rest, last, reversed, count, stack) =
            if precedes (last, x) then scan (rest, x, x :: reversed, count, stack)
            else scan (rest, x, [x], count + 1, carry (count, rev reversed, stack))
      fun collapse stack = foldl (fn (older, newer) => join (newer, older, [])) [] stack handle _ => []
  in case xs of [] => [] | x :: rest => collapse (scan (rest, x, [x], 1, [])) end
fun sort precedes xs = CPN'sortRuns false precedes xs
fun unique_sort precedes xs = CPN'sortRuns true precedes xs
val sort_ms = sort
val legal_ms = List.all
fun a_cmp less (a, b) = if less (a, b) then LESS else if less (b, a) then GREATER else EQUAL
fun get_ran failure [] = raise failure
  | get_ran _ xs =
      let val at = CPN'below ("get_ran", length xs)
      in (List.nth (xs, at), List.take (xs, at) ^^ List.drop (xs, at + 1)) end
structure CPN'MS = struct
  type 'a ms = 'a ms
  val empty = empty and size = size and cf = cf and filter = filter and random = random
  val ext_col = ext_col and ext_ms = ext_ms and sort_ms = sort_ms and ms_to_col = ms_to_col
  val legal_ms = legal_ms and get_ran = get_ran
  val op ` = op ` and op ++ = op ++ and op -- = op -- and op ** = op ** and op == = op ==
  val op <><> = op <><> and op << = op << and op <<= = op <<= and op >> = op >> and op >>= = op >>=
  end
structure CPN'StreamIO = struct exception IOError of string end
fun CPN'colourException failure =
  case failure of (0, cause) => CPN'Error cause | (1, _) => CPN'Error "Out of range!"
                | (2, cause) => CPN'StreamIO.IOError cause | (3, _) => Option | (4, _) => Match
                | _ => Overflow

fun mem xs x = let fun go [] = false | go (y :: r) = x = y orelse go r in go xs end
fun remdupl xs = foldr (fn (x, kept) => if mem kept x then kept else x :: kept) [] xs
fun rm x xs = (xs -- [x]) handle Subtract => xs
fun rmall x xs = filter (fn y => x <> y) xs
fun pos x xs =
  let fun go (_, []) = raise Match | go (i, y :: r) = if x = y then i else go (i + 1, r)
  in go (0, xs) end
fun contains xs ys = List.all (mem xs) ys
fun contains_all xs ys = ys <<= xs
fun intersect xs ys =
  let fun step (x, (both, left)) = if mem left x then (x :: both, rm x left) else (both, left)
  in rev (#1 (foldl step ([], ys) xs)) end
fun union xs ys = xs ^^ ys
fun listsub xs ys = xs -- ys
fun ins xs x = xs ^^ [x]
fun ins_new xs x = if mem xs x then xs else ins xs x
val flatten = List.concat
val fmap = ext_ms
val predlist = List.exists
fun sort_int_list (xs : int list) = sort op < xs
fun inc r = r := !r + 1
fun dec r = r := !r - 1
fun op ::= (r, x) = r := x :: !r
structure ListUtils = struct
  val mem = mem and remdupl = remdupl and rm = rm and rmall = rmall and contains = contains
  val contains_all = contains_all and intersect = intersect and union = union
  val listsub = listsub and ins = ins and ins_new = ins_new and pos = pos
  val fmap = fmap and predlist = predlist and sort_int_list = sort_int_list
  end
structure Misc = struct
  val sort = sort and unique_sort = unique_sort and filter = filter and flatten = flatten
  val a_cmp = a_cmp
  end
structure CPN'Misc = Misc
structure CPN'List = List
structure CPN'String = String
structure CPN'Int = Int
structure CPN'Real = Real
structure SMLTime = Time

val time = CPN'time
val inst = CPN'inst
val step = CPN'step
fun op @+ (xs, delay) = map (fn x => CPN'after (x, delay)) xs
val op @++ = op @+
fun CPN'stamped (CPN'Delayed _) =
      CPN'refuse "a token made by @+ has no stamp for the pattern x@t; make it with x @ (time () + delay)"
  | CPN'stamped token = token
val op +++ = CPN'append
val op --- = TMS.tsub
structure ModelTime = struct
  type time = time
  val time = time and fromInt = CPN'toTime : int -> time and toReal = CPN'real : time -> real
  val fromIntInf = fromInt and null = fromInt 0 and toString = CPN'show : time -> string
  val mkstr = toString and cmp = CPN'compare : time * time -> order
  fun fromString s = if Char.contains s #"." orelse Char.contains s #"e" orelse Char.contains s #"E"
                     then Option.map (CPN'large CPN'toTime) (CPN'readReal s)
                     else Option.map fromInt (IntInf.fromString s)
  fun maketime s = valOf (fromString s)
  val add = op + : time * time -> time and sub = op - : time * time -> time
  val mult = op * : time * time -> time and lt = op < and leq = op <=
  fun ready t = t <= time ()
  fun col (x @ _) = x
  end
structure CPN'Time = ModelTime
val toReal = ModelTime.toReal
val fromInt = ModelTime.fromInt
val toString = ModelTime.toString
fun RealToIntInf digits x =
  Real.toLargeInt IEEEReal.TO_NEAREST (x * Math.pow (10.0, real digits))
fun IntInfToReal digits n = Real.fromLargeInt n / Math.pow (10.0, real digits)
val maketime = ModelTime.maketime
structure TMS = struct
  type 'a tms = 'a tms
  fun ms tokens = map ModelTime.col tokens
  fun tcf (x, tokens) = cf (x, ms tokens)
  local fun stamp (CPN'Delayed (_, delay)) = time () + delay | stamp (_ @ t) = t in
    fun delay (tokens, by) = map (fn token => ModelTime.col token @ (stamp token + by)) tokens
    fun tsub (tokens, wanted) =
      let fun fits want token =
                ModelTime.col token = ModelTime.col want andalso stamp token <= stamp want
          fun sift want (token, (others, latest)) =
            if fits want token andalso List.all (fn best => stamp best < stamp token) latest
            then (latest ^^ others, [token]) else (token :: others, latest)
          fun take (want, left) =
            case foldl (sift want) ([], []) left of (_, []) => raise Subtract | (others, _) => others
      in foldl take tokens wanted end
    fun tlt less (a, b) =
      case a_cmp less (ModelTime.col a, ModelTime.col b) of
        EQUAL => stamp a < stamp b
      | order => order = LESS
  end
  fun tlegal legal tokens = List.all legal (ms tokens)
  val sort_tms = sort
  fun tleq (a, b) = (tsub (b, a); true) handle Subtract => false
  end
structure CPN'TMS = TMS

fun discrete (low, high) =
  if low > high then raise Discrete else low + CPN'below ("discrete", high - low + 1)
fun bernoulli p = if p >= 0.0 andalso p <= 1.0 then CPN'binomial ("bernoulli", 1, p) else raise Bernoulli
fun binomial (n, p) =
  if n >= 1 andalso p >= 0.0 andalso p <= 1.0 then CPN'binomial ("binomial", n, p) else raise Binomial
fun poisson mean = if mean > 0.0 then CPN'poisson ("poisson", mean) else raise Poisson
fun uniform (low : real, high) =
  if low < high then
    if CPN'listsOutcomes "uniform" then CPN'openDraw (low, high)
    else low + (high - low) * CPN'fraction "uniform"
  else if low = high then low else raise Uniform
fun normal (mean, variance) =
  if variance > 0.0 then mean + Math.sqrt variance * CPN'normal "normal"
  else if variance = 0.0 then mean else raise Normal
fun CPN'waiting draw = ~ (Math.ln (1.0 - CPN'fraction draw))
fun exponential rate = if rate > 0.0 then CPN'waiting "exponential" / rate else raise Exponential
fun erlang (n, rate) =
  if n >= 1 andalso rate > 0.0 then CPN'gamma ("erlang", real n) / rate else raise Erlang
fun chisq n = if n >= 1 then 2.0 * CPN'gamma ("chisq", real n / 2.0) else raise Chisq
fun student n = if n >= 1 then CPN'normal "student" / Math.sqrt (chisq n) else raise Student
fun gamma (rate, shape) =
  (if shape > 0.0 then CPN'gamma ("gamma", shape) else 0.0) / rate
fun beta (a, b) =
  if a > 0.0 andalso b > 0.0
  then let val x = CPN'gamma ("beta", a) in x / (x + CPN'gamma ("beta", b)) end else raise Beta
fun beta_pert (low, high, mode) =
  if low < mode andalso mode < high
  then let val mean = ((low + 4.0 * mode + high) / 6.0 - low) / (high - low)
           val weight = 36.0 * mean * (1.0 - mean) - 1.0
       in low + (high - low) * beta (mean * weight, (1.0 - mean) * weight) end
  else raise Beta
fun weibull (scale, shape) =
  if scale > 0.0 andalso shape > 0.0 then scale * Math.pow (CPN'waiting "weibull", 1.0 / shape)
  else raise Weibull
fun rayleigh sigma =
  if sigma >= 0.0 then sigma * Math.sqrt (2.0 * CPN'waiting "rayleigh") else raise Rayleigh
structure CPN'Random = struct
  fun init (_ : int option) = ()
  fun int n = n div abs n * CPN'below ("CPN'Random.int", abs n)
  fun real x = x * CPN'fraction "CPN'Random.real"
  end
fun problibrandom () = CPN'fraction "problibrandom"
structure RandomValues = CPN'Random

structure ConnManagementLayer = struct
  type Connection = string
  exception ElementMissingExn of string and DupConnNameExn of string
  local fun refuse () = CPN'refuse "a model may not open sockets" in
    fun openConnection (_ : string, _ : string, _ : int) : unit = refuse ()
    fun acceptConnection (_ : string, _ : int) : unit = refuse ()
    fun closeConnection (_ : string) : unit = refuse ()
    fun canreceive (_ : string) : bool = refuse ()
    fun send (_ : string, _ : 'a, _ : 'a -> word vector) : unit = refuse ()
    fun receive (_ : string, _ : word vector -> 'a) : 'a = refuse ()
  end
  end
val openConnection = ConnManagementLayer.openConnection
val acceptConnection = ConnManagementLayer.acceptConnection
val closeConnection = ConnManagementLayer.closeConnection
val canreceive = ConnManagementLayer.canreceive
val send = ConnManagementLayer.send
val receive = ConnManagementLayer.receive
val stringEncode = Byte.stringToBytes
val stringDecode = Byte.bytesToString
fun integerEncode (_ : int) : word vector = CPN'refuse "a model may not open sockets"
fun integerDecode (_ : word vector) : int = CPN'refuse "a model may not open sockets"

structure MSC = struct
  fun createMSC (name : string) = name
  fun addProcess (_ : string, _ : string) = ()
  fun addEvent (_ : string, _ : string, _ : string, _ : string) = ()
  fun addInternalEvent (_ : string, _ : string, _ : string) = ()
  fun startEvent (_ : string, _ : string, _ : string) =
    Int.toString (CPN'below ("MSC.startEvent", 1073741823))
  fun endEvent (_ : string, _ : string, _ : string) = ()
  fun dropEvent (_ : string, _ : string) = ()
  fun addLine (_ : string, _ : string) = ()
  end
structure CPN'PerfReport = struct fun selectTimedStats _ = () and selectUntimedStats _ = () end
structure CPN'Replications = struct
  fun nreplications (_ : int) : unit = CPN'refuse "a model may not start simulations"
  end
structure CPN'Sim = struct val step = step and inst = inst and stop_simulator = CPN'stop end
structure Output = struct
  fun getModelDir () = "."
  fun getTopOutputDir () = "output"
  val getSimOutputDir = getTopOutputDir and getRepOutputDir = getTopOutputDir
  val getSimLogfileDir = getTopOutputDir
  fun initTopOutputDir () = ()
  val initSimOutputDir = initTopOutputDir and initRepOutputDir = initTopOutputDir
  val initSimLogfileDir = initTopOutputDir
  fun myConcat (folder, file) = folder ^ "/" ^ file
  end
)ml";

}  // namespace trawl::ml
