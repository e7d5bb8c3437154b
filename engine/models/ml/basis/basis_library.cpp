#include "engine/models/ml/basis/library.hpp"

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
datatype substring = CPN'Slice of string * int * int
)ml";

// The top level, lists and sequences. In all parts of the Basis, SML/NJ 110.79 is followed even
// where it departs from the standard. The order of ties in ListMergeSort comes from merging the
// runs in pairs, with each pass in the direction opposite to the last.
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
fun exnMessage exn =
  case exn of
    Fail text => "Fail: " ^ text | Div => "divide by zero" | Domain => "domain error" | Size => "size"
  | Match => "nonexhaustive match failure" | Bind => "nonexhaustive binding failure"
  | Overflow => "overflow" | Subscript => "subscript out of bounds" | other => exnName other

val real = CPN'real : int -> real
fun floor x : int = CPN'resize (CPN'whole (CPN'floor x))
fun ceil x : int = CPN'resize (CPN'whole (CPN'ceil x))
fun trunc x : int = CPN'resize (CPN'whole (CPN'trunc x))
fun round x : int = CPN'resize (CPN'whole (CPN'round x))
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
val length = CPN'length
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
  fun appEq f lists = app f lists before ignore (zipEq lists)
  fun map f lists = List.map f (zip lists)
  fun mapEq f lists = map f lists before ignore (zipEq lists)
  local fun step f ((x, y), sum) = f (x, y, sum) in
    fun foldl f start lists = List.foldl (step f) start (zip lists)
    fun foldr f start lists = List.foldr (step f) start (zip lists)
    fun foldlEq f start lists = foldl f start lists before ignore (zipEq lists)
    fun foldrEq f start lists = List.foldr (step f) start (zipEq lists)
  end
  fun all f lists = List.all f (zip lists)
  fun exists f lists = List.exists f (zip lists)
  fun allEq f (xs, ys) = all f (xs, ys) andalso length xs = length ys
  end

structure ListMergeSort = struct
  local
    (* Under `order`, EQUAL drops the second item. `falls` goes on with a descending run. *)
    fun sortBy (order, falls) items =
      let fun merge (a as x :: xs, b as y :: ys, done) =
                (case order (x, y) of LESS => merge (xs, b, x :: done) | EQUAL => merge (xs, ys, x :: done)
                                    | GREATER => merge (a, ys, y :: done))
            | merge (([], rest, done) | (rest, [], done)) = CPN'revAppend (done, rest)
          fun pass (a :: b :: runs, done) = pass (runs, merge (a, b, []) :: done)
            | pass (odd, done) = case odd ^^ done of [] => [] | [run] => run | runs => pass (runs, [])
          fun scan (run, way, [], runs) = (if way = GREATER then run else rev run) :: runs
            | scan (run, way, x :: rest, runs) =
                case (way, (if way = GREATER then falls else order) (hd run, x)) of
                  (_, EQUAL) => scan (run, way, rest, runs)
                | ((EQUAL, step) | (LESS, step as LESS) | (GREATER, step as GREATER)) =>
                    scan (x :: run, step, rest, runs)
                | _ => scan ([x], EQUAL, rest, scan (run, way, [], runs))
      in case items of [] => [] | x :: rest => pass (scan ([x], EQUAL, rest, []), []) end
  in
    fun sort after = sortBy (fn pair => if after pair then GREATER else LESS,
                             fn (a, b) => if after (b, a) then LESS else GREATER)
    fun uniqueSort order = sortBy (order, order)
  end
  fun sorted after (a :: (rest as b :: _)) = not (after (a, b)) andalso sorted after rest
    | sorted _ _ = true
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

functor CPN'Sequence (val fromList : 'a val length : 'a val sub : 'a) = struct
  val fromList = fromList and length = length and sub = sub and maxLen = 16777215
  fun tabulate (n, f) = if n > maxLen then raise Size else fromList (List.tabulate (n, f))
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
  fun findi f s =
    let fun go i = if i = length s then NONE
                   else let val item = (i, sub (s, i)) in if f item then SOME item else go (i + 1) end
    in go 0 end
  fun find f s = Option.map (fn (_, x) => x) (findi (fn (_, x) => f x) s)
  fun exists f s = isSome (find f s)
  fun all f s = not (exists (not o f) s)
  fun collate f (a, b) = List.collate f (toList a, toList b)
  end

structure Vector = struct
  local structure Common =
    CPN'Sequence (val fromList = CPN'vector and length = CPN'vectorLength and sub = CPN'vectorSub)
  in open Common end
  type 'a vector = 'a vector
  fun mapi f v = tabulate (length v, fn i => f (i, sub (v, i)))
  fun map f = mapi (fn (_, x) => f x)
  fun update (v, at, new) = mapi (fn (i, x) => if i = at then new else x) v
  fun concat vs = fromList (List.concat (List.map toList vs))
  end

structure Array = struct
  local structure Common =
    CPN'Sequence (val fromList = CPN'array and length = CPN'arrayLength and sub = CPN'arraySub)
  in open Common end
  type 'a array = 'a array and 'a vector = 'a vector
  val update = CPN'update
  fun array (n, x) = if n < 0 orelse n > maxLen then raise Size else fromList (CPN'copies (n, x))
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
  fun array (height, width, x) =
    if height < 0 orelse width < 0 then raise Size
    else if height = 0 orelse width = 0 then fromList []
    else Rows (width, Vector.tabulate (height, fn _ => Array.array (width, x)))
  fun dimensions (Rows (width, rows)) = (Vector.length rows, width)
  fun nRows a = #1 (dimensions a)
  fun nCols a = #2 (dimensions a)
  fun sub (Rows (_, rows), i, j) = Array.sub (Vector.sub (rows, i), j)
  fun update (Rows (_, rows), i, j, x) = Array.update (Vector.sub (rows, i), j, x)
  fun row (Rows (_, rows), i) = Array.vector (Vector.sub (rows, i))
  fun column (Rows (_, rows), j) = Vector.map (fn r => Array.sub (r, j)) rows
  fun tabulate RowMajor (height, width, f) =
        if width < 0 then raise Size
        else Rows (width, Vector.tabulate (height, fn i => Array.tabulate (width, fn j => f (i, j))))
    | tabulate ColMajor (height, width, f) =
        let val turned = tabulate RowMajor (width, height, fn (j, i) => f (i, j))
        in tabulate RowMajor (height, width, fn (i, j) => sub (turned, j, i)) end
  end
)ml";

}  // namespace trawl::ml
