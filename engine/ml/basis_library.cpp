#include "engine/ml/library.hpp"

namespace trawl::ml {

// The first nine exceptions are those of the enumeration Standard.
const std::string_view kPrelude = R"ml(
infix 9 @
infix 8 `
infix 7 * / div mod ** // % @+ @++
infix 6 + - ^ ++ -- +++ ---
infixr 5 ::
infix 5 ^^
infix 4 = <> > >= < <=
infix 3 := o == <><> != << >> <<= >>= <<== >>==
infix 0 before ::=
exception Match and Bind and Div and Overflow and Subscript and Size and Chr and Domain and Subtract
exception Empty and Option and Span and Fail of string and CPN'Error of string
exception Discrete and Bernoulli and Binomial and Uniform and Normal and Chisq and Student
exception Exponential and Poisson and Erlang and Beta and Gamma and Weibull and Rayleigh
exception no_singleton
datatype 'a option = NONE | SOME of 'a
datatype order = LESS | EQUAL | GREATER
datatype 'a timed = op @ of 'a * time | CPN'Delayed of 'a * time
datatype CPN'instream = CPN'In of string * int ref
datatype CPN'outstream = CPN'Console
type 'a ms = 'a list
type 'a tms = 'a timed list
type substring = string
)ml";

const std::string_view kBasisLibrary = R"ml(
val op + = CPN'add
val op - = CPN'subtract
val op * = CPN'multiply
val op / = CPN'divide
val op div = CPN'div
val op mod = CPN'mod
val op = = CPN'equal
val op <> = CPN'unequal
val op < = CPN'less
val op <= = CPN'atMost
val op > = CPN'greater
val op >= = CPN'atLeast
val op ^ = CPN'join
val op := = CPN'assign
val ! = CPN'contents
val ~ = CPN'negate
val abs = CPN'abs
val not = CPN'not
fun op o (f, g) x = f (g x)
fun op before (a, _) = a
fun ignore _ = ()
fun print (_ : string) = ()
val use = CPN'use
val exnName = CPN'exnName
fun exnMessage (Fail text) = "Fail: " ^ text | exnMessage other = exnName other

val real = CPN'real : int -> real
fun floor x = CPN'whole (CPN'floor x)
fun ceil x = CPN'whole (CPN'ceil x)
fun trunc x = CPN'whole (CPN'trunc x)
fun round x = CPN'whole (CPN'round x)
val ord = CPN'ord
val chr = CPN'chr
val concat = CPN'concat
val implode = CPN'implode
val substring = CPN'substring
val vector = CPN'vector
fun str c = implode [c]
fun explode s =
  let fun from (~1, cs) = cs | from (i, cs) = from (i - 1, CPN'sub (s, i) :: cs)
  in from (CPN'size s - 1, []) end

fun valOf (SOME x) = x | valOf NONE = raise Option
fun isSome (SOME _) = true | isSome NONE = false
fun getOpt (SOME x, _) = x | getOpt (NONE, other) = other

fun null [] = true | null _ = false
fun hd (x :: _) = x | hd [] = raise Empty
fun tl (_ :: xs) = xs | tl [] = raise Empty
fun length xs = let fun count ([], n) = n | count (_ :: r, n) = count (r, n + 1) in count (xs, 0) end
fun CPN'revAppend ([], ys) = ys | CPN'revAppend (x :: xs, ys) = CPN'revAppend (xs, x :: ys)
fun rev xs = CPN'revAppend (xs, [])
fun foldl f start xs =
  let fun go ([], sum) = sum | go (x :: r, sum) = go (r, f (x, sum)) in go (xs, start) end
fun foldr f start xs = foldl f start (rev xs)
fun map f xs = let fun go ([], ys) = rev ys | go (x :: r, ys) = go (r, f x :: ys) in go (xs, []) end
fun app f xs = let fun go [] = () | go (x :: r) = (f x; go r) in go xs end
fun CPN'compare (a, b) = if a < b then LESS else if b < a then GREATER else EQUAL
fun CPN'min (a, b) = if b < a then b else a
fun CPN'max (a, b) = if a < b then b else a

structure General = struct
  exception Bind = Bind and Match = Match and Div = Div and Overflow = Overflow and Chr = Chr
  exception Subscript = Subscript and Size = Size and Domain = Domain and Fail = Fail
  datatype order = datatype order
  val ! = ! and op := = op := and op o = op o and op before = op before and ignore = ignore
  val exnName = exnName and exnMessage = exnMessage
  end

structure Bool = struct
  type bool = bool
  val not = not
  fun toString true = "true" | toString false = "false"
  fun fromString s =
    case String.tokens Char.isSpace (String.map Char.toLower s) of
      [] => NONE
    | word :: _ => if String.isPrefix "true" word then SOME true
                   else if String.isPrefix "false" word then SOME false else NONE
  end

structure Option = struct
  datatype option = datatype option
  exception Option = Option
  val valOf = valOf and isSome = isSome and getOpt = getOpt
  fun filter f x = if f x then SOME x else NONE
  fun join (SOME x) = x | join NONE = NONE
  fun app f (SOME x) = f x | app _ NONE = ()
  fun map f (SOME x) = SOME (f x) | map _ NONE = NONE
  fun mapPartial f x = join (map f x)
  fun compose (f, g) x = map f (g x)
  fun composePartial (f, g) x = mapPartial f (g x)
  end

structure List = struct
  type 'a list = 'a list
  exception Empty = Empty
  val null = null and hd = hd and tl = tl and length = length and rev = rev and map = map
  val app = app and foldl = foldl and foldr = foldr
  val op @ = CPN'append and revAppend = CPN'revAppend
  fun last [x] = x | last (_ :: xs) = last xs | last [] = raise Empty
  fun getItem (x :: xs) = SOME (x, xs) | getItem [] = NONE
  fun drop (xs, 0) = xs | drop ([], _) = raise Subscript | drop (_ :: xs, n) = drop (xs, n - 1)
  fun nth (xs, n) = case drop (xs, n) of x :: _ => x | [] => raise Subscript
  fun take (xs, n) =
    let fun go (_, 0, ys) = rev ys | go ([], _, _) = raise Subscript
          | go (x :: r, i, ys) = go (r, i - 1, x :: ys)
    in go (xs, n, []) end
  fun concat xss = foldr CPN'append [] xss
  fun mapPartial f xs = rev (foldl (fn (x, ys) => case f x of SOME y => y :: ys | NONE => ys) [] xs)
  fun find f xs = let fun go [] = NONE | go (x :: r) = if f x then SOME x else go r in go xs end
  fun filter f xs = rev (foldl (fn (x, ys) => if f x then x :: ys else ys) [] xs)
  fun partition f xs =
    let fun go ([], yes, no) = (rev yes, rev no)
          | go (x :: r, yes, no) = if f x then go (r, x :: yes, no) else go (r, yes, x :: no)
    in go (xs, [], []) end
  fun exists f xs = let fun go [] = false | go (x :: r) = f x orelse go r in go xs end
  fun all f xs = let fun go [] = true | go (x :: r) = f x andalso go r in go xs end
  fun tabulate (n, f) =
    let fun go (i, xs) = if i = n then rev xs else go (i + 1, f i :: xs)
    in if n < 0 then raise Size else go (0, []) end
  fun collate _ ([], []) = EQUAL | collate _ ([], _) = LESS | collate _ (_, []) = GREATER
    | collate f (x :: xs, y :: ys) = case f (x, y) of EQUAL => collate f (xs, ys) | other => other
  end

structure ListPair = struct
  exception UnequalLengths
  fun zip (xs, ys) =
    let fun go (x :: xs, y :: ys, zs) = go (xs, ys, (x, y) :: zs) | go (_, _, zs) = rev zs
    in go (xs, ys, []) end
  fun zipEq (xs, ys) = if length xs = length ys then zip (xs, ys) else raise UnequalLengths
  fun unzip zs = (map (fn (x, _) => x) zs, map (fn (_, y) => y) zs)
  fun app f lists = List.app f (zip lists)
  fun appEq f lists = List.app f (zipEq lists)
  fun map f lists = List.map f (zip lists)
  fun mapEq f lists = List.map f (zipEq lists)
  local fun step f ((x, y), sum) = f (x, y, sum) in
    fun foldl f start lists = List.foldl (step f) start (zip lists)
    fun foldr f start lists = List.foldr (step f) start (zip lists)
    fun foldlEq f start lists = List.foldl (step f) start (zipEq lists)
    fun foldrEq f start lists = List.foldr (step f) start (zipEq lists)
  end
  fun all f lists = List.all f (zip lists)
  fun exists f lists = List.exists f (zip lists)
  fun allEq f (xs, ys) = length xs = length ys andalso all f (xs, ys)
  end

structure ListMergeSort = struct
  fun sort after xs = CPN'sort (fn (a, b) => after (b, a)) xs
  fun sorted after (a :: (rest as b :: _)) = not (after (a, b)) andalso sorted after rest
    | sorted _ _ = true
  fun uniqueSort order xs =
    foldr (fn (x, []) => [x] | (x, ys as y :: r) => if order (x, y) = EQUAL then x :: r else x :: ys)
          [] (CPN'sort (fn pair => order pair = LESS) xs)
  end

fun CPN'sort _ [] = [] | CPN'sort less xs =
  let fun merge (x :: xs, y :: ys, zs) =
            if less (y, x) then merge (x :: xs, ys, y :: zs) else merge (xs, y :: ys, x :: zs)
        | merge ([], rest, zs) = CPN'revAppend (zs, rest)
        | merge (rest, [], zs) = CPN'revAppend (zs, rest)
      fun pass (a :: b :: runs, merged) = pass (runs, merge (a, b, []) :: merged)
        | pass (runs, merged) = CPN'revAppend (merged, runs)
      fun whole [run] = run | whole runs = whole (pass (runs, []))
  in whole (map (fn x => [x]) xs) end

structure StringCvt = struct
  datatype radix = BIN | OCT | DEC | HEX
  datatype realfmt = SCI of int option | FIX of int option | GEN of int option | EXACT
  type ('a, 'b) reader = 'b -> ('a * 'b) option
  fun splitl f next source =
    let fun go (cs, at) = case next at of
                            SOME (c, rest) => if f c then go (c :: cs, rest) else (cs, at)
                          | NONE => (cs, at)
        val (cs, rest) = go ([], source)
    in (implode (rev cs), rest) end
  fun takel f next source = #1 (splitl f next source)
  fun dropl f next source = #2 (splitl f next source)
  fun skipWS next = dropl Char.isSpace next
  fun CPN'scan (convert, isPart) next source =
    let val (sign, rest) = splitl (Char.contains "+-~") next (skipWS next source)
        val (digits, rest) = splitl isPart next rest
    in Option.map (fn number => (number, rest)) (convert (sign ^ digits)) end
  fun CPN'next s at = if at < CPN'size s then SOME (CPN'sub (s, at), at + 1) else NONE
  fun scanString scan s = Option.map (fn (x, _ : int) => x) (scan (CPN'next s) 0)
  fun padLeft c width s = implode (CPN'copies (width - CPN'size s, c)) ^ s
  fun padRight c width s = s ^ implode (CPN'copies (width - CPN'size s, c))
  end

structure Int = struct
  type int = int
  val precision = SOME 31 and maxInt = SOME 1073741823 and minInt = SOME ~1073741824
  fun toInt (n : int) = n
  val fromInt = toInt and toLarge = toInt and fromLarge = toInt
  val toString = CPN'show : int -> string
  fun fromString s = CPN'readInteger (s, 10)
  fun CPN'base StringCvt.BIN = 2 | CPN'base StringCvt.OCT = 8 | CPN'base StringCvt.DEC = 10
    | CPN'base StringCvt.HEX = 16
  fun scan radix =
    StringCvt.CPN'scan (fn s => CPN'readInteger (s, CPN'base radix),
                        fn c => isSome (CPN'readInteger (str c, CPN'base radix)))
  fun fmt radix n =
    let val base = CPN'base radix
        fun digits (n, ds) =
          let val ds = CPN'sub ("0123456789ABCDEF", n mod base) :: ds
          in if n < base then implode ds else digits (n div base, ds) end
    in if n < 0 then "~" ^ digits (~ n, []) else digits (n, []) end
  fun sign n = if n < 0 then ~1 else if n > 0 then 1 else 0
  fun sameSign (a, b) = sign a = sign b
  fun rem (a, b) = sign a * (abs a mod abs b)
  fun quot (a, b) = (a - rem (a, b)) div b
  val compare = CPN'compare : int * int -> order
  val min = CPN'min : int * int -> int and max = CPN'max : int * int -> int
  val abs = abs : int -> int and ~ = ~ : int -> int
  val op + = op + and op - = op - and op * = op * and op div = op div and op mod = op mod
  val op < = op < and op <= = op <= and op > = op > and op >= = op >=
  end

fun CPN'large convert x = convert x handle Overflow => CPN'refuse "an integer overflows the limit of 63 bits"

structure IntInf = struct
  open Int
  val fromString = CPN'large fromString
  fun scan radix next = CPN'large (Int.scan radix next)
  val precision = NONE : int option and maxInt = NONE : int option and minInt = NONE : int option
  fun divMod (a, b) = (a div b, a mod b)
  fun quotRem (a, b) = (quot (a, b), rem (a, b))
  fun pow (_, 0) = 1
    | pow (n, e) = if e < 0 then (if abs n = 1 then pow (n, ~ e) else 0 div n)
                   else let val half = pow (n, e div 2)
                        in if e mod 2 = 0 then half * half else half * half * n end
  fun log2 n = if n < 1 then raise Domain else if n = 1 then 0 else 1 + log2 (n div 2)
  val andb = CPN'andb and orb = CPN'orb and xorb = CPN'xorb
  fun notb n = ~1 - n
  fun op << (n, by) = n * pow (2, CPN'wordToInt by)
  fun ~>> (n, by) = if by > 0w61 then CPN'min (sign n, 0) else n div pow (2, CPN'wordToInt by)
  end
structure LargeInt = IntInf
structure Int31 = Int
structure Int32 = struct open Int
  val precision = SOME 32 and maxInt = SOME 2147483647 and minInt = SOME ~2147483648 end

functor CPN'Word (val wordSize : int) = struct
  type word = word
  val wordSize = wordSize
  val toInt = CPN'wordToInt
  local
    val modulus = IntInf.pow (2, wordSize)
    fun wrap n = CPN'word (n mod modulus)
    fun lift f (a, b) = wrap (f (toInt a, toInt b))
    fun power by = IntInf.pow (2, CPN'min (toInt by, wordSize))
    fun times (a, b) = a * (b div 65536) mod modulus * 65536 + a * (b mod 65536)
  in
    val fromInt = wrap and fromLargeInt = wrap and toLargeInt = toInt
    fun toIntX w = if toInt w >= modulus div 2 then toInt w - modulus else toInt w
    fun fromLarge w = wrap (toInt w)
    fun toLarge (w : word) = w
    val fromLargeWord = fromLarge and toLargeWord = toLarge
    fun notb w = wrap (~1 - toInt w)
    fun op << (w, by) = wrap (times (toInt w, power by))
    fun op >> (w, by) = wrap (toInt w div power by)
    fun ~>> (w, by) = wrap (toIntX w div power by)
    fun fmt radix w = Int.fmt radix (toInt w)
    val toString = fmt StringCvt.HEX
    fun fromString s = Option.map wrap (CPN'readInteger (s, 16))
    val andb = lift CPN'andb and orb = lift CPN'orb and xorb = lift CPN'xorb
    val op + = lift op + and op - = lift op - and op * = lift times
    and op div = lift op div and op mod = lift op mod
  end
  val compare = CPN'compare and min = CPN'min and max = CPN'max
  val op < = op < and op <= = op <= and op > = op > and op >= = op >=
  end
structure Word = CPN'Word (val wordSize = 31)
structure Word31 = Word
structure Word32 = CPN'Word (val wordSize = 32)
structure LargeWord = Word32
structure Word8 = CPN'Word (val wordSize = 8)
structure Word8Vector = struct open Vector type vector = word vector type elem = word end
structure Byte = struct
  fun byteToChar w = chr (Word8.toInt w)
  fun charToByte c = Word8.fromInt (ord c)
  fun bytesToString v = implode (map byteToChar (Vector.toList v))
  fun stringToBytes s = vector (map charToByte (explode s))
  end

structure Math = struct
  type real = real
  val pi = 3.141592653589793 and e = 2.718281828459045
  val sqrt = CPN'sqrt and exp = CPN'exp and ln = CPN'ln and log10 = CPN'log10 and pow = CPN'pow
  val sin = CPN'sin and cos = CPN'cos and tan = CPN'tan and atan2 = CPN'atan2
  val asin = CPN'asin and acos = CPN'acos and atan = CPN'atan
  val sinh = CPN'sinh and cosh = CPN'cosh and tanh = CPN'tanh
  end

structure IEEEReal = struct
  exception Unordered
  datatype rounding_mode = TO_NEAREST | TO_NEGINF | TO_POSINF | TO_ZERO
  end

structure Real = struct
  type real = real
  structure Math = Math
  val posInf = 1.0 / 0.0 and negInf = ~1.0 / 0.0
  val maxFinite = 1.7976931348623157E308 and minNormalPos = 2.2250738585072014E~308
  val minPos = minNormalPos / 4503599627370496.0 and precision = 53 and radix = 2
  val fromInt = real and fromLargeInt = real
  val floor = floor and ceil = ceil and trunc = trunc and round = round
  val realFloor = CPN'floor and realCeil = CPN'ceil and realTrunc = CPN'trunc
  val realRound = CPN'round and rem = CPN'rem and copySign = CPN'copySign
  fun toInt IEEEReal.TO_NEAREST = round | toInt IEEEReal.TO_NEGINF = floor
    | toInt IEEEReal.TO_POSINF = ceil | toInt IEEEReal.TO_ZERO = trunc
  fun toLargeInt mode = CPN'large (toInt mode)
  fun toLarge (x : real) = x
  fun fromLarge (_ : IEEEReal.rounding_mode) (x : real) = x
  fun op == (a : real, b) = a <= b andalso b <= a
  fun op != pair = not (op == pair)
  fun isNan x = x != x
  fun isFinite x = abs x <= maxFinite
  fun isNormal x = isFinite x andalso abs x >= minNormalPos
  fun unordered (a, b) = isNan a orelse isNan b
  fun compare pair = if unordered pair then raise IEEEReal.Unordered else CPN'compare pair
  fun min (a, b) = if isNan a then b else CPN'min (a, b)
  fun max (a, b) = if isNan a then b else CPN'max (a, b)
  fun sign x = if isNan x then raise Domain else if x < 0.0 then ~1 else if x > 0.0 then 1 else 0
  fun signBit x = copySign (1.0, x) < 0.0
  fun sameSign (a, b) = signBit a = signBit b
  fun realMod x = x - realTrunc x
  fun split x = {whole = realTrunc x, frac = realMod x}
  val toString = CPN'show : real -> string and fromString = CPN'readReal
  fun scan next = StringCvt.CPN'scan (fromString, Char.contains "0123456789.eE~+-") next
  fun fmt (StringCvt.SCI digits) x = CPN'format (x, #"e", getOpt (digits, 6))
    | fmt (StringCvt.FIX digits) x = CPN'format (x, #"f", getOpt (digits, 6))
    | fmt (StringCvt.GEN digits) x = CPN'format (x, #"g", getOpt (digits, 12))
    | fmt StringCvt.EXACT x = CPN'format (x, #"g", 17)
  val abs = abs : real -> real and ~ = ~ : real -> real
  val op + = op + and op - = op - and op * = op * and op / = op /
  val op < = op < and op <= = op <= and op > = op > and op >= = op >=
  end
structure Real64 = Real
structure LargeReal = Real

structure Char = struct
  type char = char
  val ord = ord and chr = chr and minChar = #"\000" and maxChar = #"\255" and maxOrd = 255
  fun succ c = chr (ord c + 1)
  fun pred c = chr (ord c - 1)
  fun contains s c = CPN'find (s, str c, 0) >= 0
  fun notContains s c = not (contains s c)
  fun isAscii c = ord c < 128
  fun isDigit c = #"0" <= c andalso c <= #"9"
  fun isLower c = #"a" <= c andalso c <= #"z"
  fun isUpper c = #"A" <= c andalso c <= #"Z"
  fun isAlpha c = isLower c orelse isUpper c
  fun isAlphaNum c = isAlpha c orelse isDigit c
  fun isHexDigit c = isDigit c orelse contains "abcdefABCDEF" c
  fun isSpace c = c = #" " orelse (#"\t" <= c andalso c <= #"\r")
  fun isPrint c = #" " <= c andalso c <= #"~"
  fun isGraph c = isPrint c andalso c <> #" "
  fun isPunct c = isGraph c andalso not (isAlphaNum c)
  fun isCntrl c = isAscii c andalso not (isPrint c)
  fun toLower c = if isUpper c then chr (ord c + 32) else c
  fun toUpper c = if isLower c then chr (ord c - 32) else c
  fun toString c = CPN'escape (str c)
  fun fromString s = case CPN'unescape s of "" => NONE | text => SOME (CPN'sub (text, 0))
  val compare = CPN'compare : char * char -> order
  val op < = op < and op <= = op <= and op > = op > and op >= = op >=
  end

structure String = struct
  type string = string and char = char
  val maxSize = 16777215 and size = CPN'size and sub = CPN'sub and substring = substring
  val op ^ = op ^ and concat = concat and str = str and implode = implode and explode = explode
  fun extract (s, start, length) = substring (s, start, getOpt (length, size s - start))
  fun concatWith _ [] = ""
    | concatWith glue (first :: rest) = concat (first :: foldr (fn (s, r) => glue :: s :: r) [] rest)
  fun translate f s = concat (map f (explode s))
  val map = fn f => fn s => implode (map f (explode s))
  fun fields ends s =
    let fun go (start, i, found) =
          if i < size s andalso not (ends (sub (s, i))) then go (start, i + 1, found)
          else let val found = substring (s, start, i - start) :: found
               in if i = size s then rev found else go (i + 1, i + 1, found) end
    in go (0, 0, []) end
  fun tokens ends s = List.filter (fn field => field <> "") (fields ends s)
  fun isPrefix part s = size part <= size s andalso substring (s, 0, size part) = part
  fun isSuffix part s = size part <= size s andalso extract (s, size s - size part, NONE) = part
  fun isSubstring part s = CPN'find (s, part, 0) >= 0
  fun collate f (a, b) = List.collate f (explode a, explode b)
  val compare = CPN'compare : string * string -> order
  val toString = CPN'escape and toCString = CPN'escape
  fun fromString s = case CPN'unescape s of "" => if s = "" then SOME "" else NONE | t => SOME t
  val op < = op < and op <= = op <= and op > = op > and op >= = op >=
  end

structure Substring = struct
  open String
  type substring = string
  fun full (s : string) = s
  val string = full and all = full and slice = extract
  fun isEmpty s = s = ""
  fun first "" = NONE | first s = SOME (sub (s, 0))
  fun splitAt (s, i) = (substring (s, 0, i), extract (s, i, NONE))
  fun triml n s = if n > size s then "" else extract (s, n, NONE)
  fun trimr n s = if n > size s then "" else substring (s, 0, size s - n)
  fun getc s = Option.map (fn c => (c, triml 1 s)) (first s)
  fun splitl f s =
    let fun go i = if i < size s andalso f (sub (s, i)) then go (i + 1) else i in splitAt (s, go 0) end
  fun splitr f s =
    let fun go i = if i > 0 andalso f (sub (s, i - 1)) then go (i - 1) else i
    in splitAt (s, go (size s)) end
  fun takel f s = #1 (splitl f s)
  fun dropl f s = #2 (splitl f s)
  fun taker f s = #2 (splitr f s)
  fun dropr f s = #1 (splitr f s)
  fun position part s = case CPN'find (s, part, 0) of ~1 => (s, "") | i => splitAt (s, i)
  fun foldl f start s = List.foldl f start (explode s)
  fun foldr f start s = List.foldr f start (explode s)
  fun app f s = List.app f (explode s)
  end

functor CPN'Sequence (val fromList : 'a val length : 'a val sub : 'a) = struct
  val fromList = fromList and length = length and sub = sub and maxLen = 16777215
  fun tabulate (n, f) = fromList (List.tabulate (n, f))
  fun toList s = List.tabulate (length s, fn i => sub (s, i))
  fun foldli f start s =
    let fun go (i, sum) = if i = length s then sum else go (i + 1, f (i, sub (s, i), sum))
    in go (0, start) end
  fun foldri f start s =
    let fun go (i, sum) = if i < 0 then sum else go (i - 1, f (i, sub (s, i), sum))
    in go (length s - 1, start) end
  fun foldl f = foldli (fn (_, x, sum) => f (x, sum))
  fun foldr f = foldri (fn (_, x, sum) => f (x, sum))
  fun appi f = foldli (fn (i, x, ()) => f (i, x)) ()
  fun app f = appi (fn (_, x) => f x)
  fun findi f s = List.find f (List.tabulate (length s, fn i => (i, sub (s, i))))
  fun find f s = List.find f (toList s)
  fun exists f s = List.exists f (toList s)
  fun all f s = List.all f (toList s)
  fun collate f (a, b) = List.collate f (toList a, toList b)
  end

structure Vector = struct
  local structure Common =
    CPN'Sequence (val fromList = CPN'vector and length = CPN'vectorLength and sub = CPN'vectorSub)
  in open Common end
  type 'a vector = 'a vector
  fun mapi f v = tabulate (length v, fn i => f (i, sub (v, i)))
  fun map f = mapi (fn (_, x) => f x)
  fun update (v, at, new) = (sub (v, at); mapi (fn (i, x) => if i = at then new else x) v)
  fun concat vs = fromList (List.concat (List.map toList vs))
  end

structure Array = struct
  local structure Common =
    CPN'Sequence (val fromList = CPN'array and length = CPN'arrayLength and sub = CPN'arraySub)
  in open Common end
  type 'a array = 'a array and 'a vector = 'a vector
  val update = CPN'update
  fun array (n, x) = if n < 0 then raise Size else fromList (CPN'copies (n, x))
  fun vector a = CPN'vector (toList a)
  fun modifyi f a = appi (fn (i, x) => update (a, i, f (i, x))) a
  fun modify f = modifyi (fn (_, x) => f x)
  fun copyVec {src, dst, di} =
    if di < 0 orelse di + Vector.length src > length dst then raise Subscript
    else Vector.appi (fn (i, x) => update (dst, di + i, x)) src
  fun copy {src, dst, di} = copyVec {src = vector src, dst = dst, di = di}
  end

structure Array2 = struct
  datatype 'a array = Rows of int * 'a Array.array vector
  datatype traversal = RowMajor | ColMajor
  fun fromList rows =
    let val width = case rows of [] => 0 | row :: _ => length row
    in if List.exists (fn row => length row <> width) rows then raise Size
       else Rows (width, vector (map Array.fromList rows)) end
  fun array (height, width, x) = Rows (width, Vector.tabulate (height, fn _ => Array.array (width, x)))
  fun dimensions (Rows (width, rows)) = (Vector.length rows, width)
  fun nRows a = #1 (dimensions a)
  fun nCols a = #2 (dimensions a)
  fun sub (Rows (_, rows), i, j) = Array.sub (Vector.sub (rows, i), j)
  fun update (Rows (_, rows), i, j, x) = Array.update (Vector.sub (rows, i), j, x)
  fun row (Rows (_, rows), i) = Array.vector (Vector.sub (rows, i))
  fun column (Rows (_, rows), j) = Vector.map (fn r => Array.sub (r, j)) rows
  fun tabulate RowMajor (height, width, f) =
        Rows (width, Vector.tabulate (height, fn i => Array.tabulate (width, fn j => f (i, j))))
    | tabulate ColMajor (height, width, f) =
        let val turned = tabulate RowMajor (width, height, fn (j, i) => f (i, j))
        in tabulate RowMajor (height, width, fn (i, j) => sub (turned, j, i)) end
  end

structure IO = struct
  exception Io of {name : string, function : string, cause : exn} and ClosedStream
  end

structure TextIO = struct
  type instream = CPN'instream and outstream = CPN'outstream and vector = string and elem = char
  fun openString s = CPN'In (s, ref 0)
  fun openIn path = openString (CPN'readFile path)
  fun closeIn (_ : instream) = ()
  fun endOfStream (CPN'In (s, at)) = !at = CPN'size s
  fun lookahead (stream as CPN'In (s, at)) =
    if endOfStream stream then NONE else SOME (CPN'sub (s, !at))
  fun inputN (CPN'In (s, at), n) =
    let val text = substring (s, !at, CPN'min (n, CPN'size s - !at))
    in at := !at + CPN'size text; text end
  fun input1 stream = lookahead stream before inputN (stream, 1)
  fun inputAll (stream as CPN'In (s, _)) = inputN (stream, CPN'size s)
  val input = inputAll
  fun inputLine (stream as CPN'In (s, at)) =
    if endOfStream stream then NONE
    else case CPN'find (s, "\n", !at) of
           ~1 => SOME (inputAll stream ^ "\n")
         | last => SOME (inputN (stream, last + 1 - !at))
  fun scanStream scan (CPN'In (s, at)) =
    Option.map (fn (x, rest) => (at := rest; x)) (scan (StringCvt.CPN'next s) (!at))
  val stdIn = openString "" and stdOut = CPN'Console and stdErr = CPN'Console
  fun openOut path : outstream = CPN'refuse ("a model may not write the file '" ^ path ^ "'")
  val openAppend = openOut
  fun output (CPN'Console, _ : string) = ()
  fun output1 (CPN'Console, _ : char) = ()
  fun flushOut CPN'Console = ()
  val closeOut = flushOut and print = print
  end

structure OS = struct
  exception SysErr of string * int option
  structure Path = struct
    fun concat ("", file) = file
      | concat (folder, file) = if String.isSuffix "/" folder then folder ^ file else folder ^ "/" ^ file
    fun joinDirFile {dir, file} = concat (dir, file)
    fun file path = Substring.taker (fn c => c <> #"/") path
    fun dir path = Substring.trimr 1 (Substring.dropr (fn c => c <> #"/") path)
  end
  structure FileSys = struct
    fun getDir () = "."
    fun remove (_ : string) : unit = CPN'refuse "a model may not change files"
    val mkDir = remove
  end
  structure Process = struct
    type status = int
    val success = 0 and failure = 1
    fun system (_ : string) : status = CPN'refuse "a model may not run programs"
    fun sleep (_ : real) = ()
  end
  end

structure Time = struct
  type time = real
  val zeroTime = 0.0
  fun now () : time = CPN'refuse "a model may not read the computer's clock"
  fun toReal (t : time) = t
  val fromReal = toReal and fromSeconds = real and toSeconds = trunc
  fun fromMilliseconds n = real n / 1000.0
  fun toMilliseconds t = trunc (t * 1000.0)
  fun toString t = CPN'format (t, #"f", 3)
  val op + = op + and op - = op - and op < = op < and op > = op >
  end
)ml";

}  // namespace trawl::ml
