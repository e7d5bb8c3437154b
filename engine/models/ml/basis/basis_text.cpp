#include "engine/models/ml/basis/library.hpp"

namespace trawl::ml {

// The Basis structures for characters, strings, scanning and files.
const std::string_view kTextLibrary = R"ml(
structure StringCvt = struct
  datatype radix = BIN | OCT | DEC | HEX
  datatype realfmt = SCI of int option | FIX of int option | GEN of int option | EXACT
  type ('a, 'b) reader = 'b -> ('a * 'b) option
  type cs = int
  fun splitl f next source =
    let fun go (cs, at) = case next at of
                            SOME (c, rest) => if f c then go (c :: cs, rest) else (cs, at)
                          | NONE => (cs, at)
        val (cs, rest) = go ([], source)
    in (implode (rev cs), rest) end
  fun takel f next source = #1 (splitl f next source)
  fun dropl f next source = #2 (splitl f next source)
  fun skipWS next = dropl Char.isSpace next
  fun scanString scan s = Option.map (fn (x, _ : int) => x) (scan (CPN'next s) 0)
  fun padLeft c width s = implode (CPN'copies (width - CPN'size s, c)) ^ s
  fun padRight c width s = s ^ implode (CPN'copies (width - CPN'size s, c))
  end
fun CPN'next s at = if at < CPN'size s then SOME (CPN'sub (s, at), at + 1) else NONE
fun CPN'skip [] _ source = SOME source
  | CPN'skip (wanted :: more) next source =
      case next source of SOME (c : char, rest) => if c = wanted then CPN'skip more next rest else NONE
                        | NONE => NONE
fun CPN'scanSign next source =
  let val start = StringCvt.skipWS next source
  in case next start of
       SOME (#"+", rest) => (false, rest)
     | SOME ((#"-" | #"~"), rest) => (true, rest)
     | _ => (false, start)
  end

structure Bool = struct
  type bool = bool
  val not = not
  fun toString true = "true" | toString false = "false"
  fun scan next source =
    let fun word truth = Option.map (fn rest => (truth, rest))
                           (CPN'skip (explode (toString truth)) next (StringCvt.skipWS next source))
    in case word true of NONE => word false | found => found end
  val fromString = StringCvt.scanString scan
  end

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
  fun fromString s =
    case (explode s, CPN'unescape s) of
      ((#"\"" :: _, _) | (_, SOME "") | (_, NONE)) => NONE
    | (_, SOME text) => SOME (CPN'sub (text, 0))
  val compare = CPN'compare : char * char -> order
  val op < = op < and op <= = op <= and op > = op > and op >= = op >=
  end

structure String = struct
  type string = string and char = char
  val maxSize = 16777215 and size = CPN'size and sub = CPN'sub and substring = substring
  val op ^ = op ^ and concat = concat and str = str and implode = implode and explode = explode
  fun extract (s, start, length) =
    if start < 0 then raise Subscript else substring (s, start, getOpt (length, size s - start))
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
  fun isSubstring part s = s <> "" andalso CPN'find (s, part, 0) >= 0
  fun collate f (a, b) = List.collate f (explode a, explode b)
  val compare = CPN'compare : string * string -> order
  val toString = CPN'escape and fromString = CPN'unescape
  val toCString = translate (fn #"'" => "\\'" | #"?" => "\\?"
    | c => if Char.isPrint c orelse (#"\a" <= c andalso c <= #"\r") then Char.toString c
           else if c = #"\000" then "\\0"
           else "\\" ^ StringCvt.padLeft #"0" 3 (Int.fmt StringCvt.OCT (ord c)))
  val op < = op < and op <= = op <= and op > = op > and op >= = op >=
  end


structure Substring = struct
  type substring = substring
  fun base (CPN'Slice parts) = parts
  fun size (CPN'Slice (_, _, n)) = n
  fun string slice = substring (base slice)
  fun full s = CPN'Slice (s, 0, CPN'size s)
  val all = full
  fun slice (CPN'Slice (s, start, n), from, length) =
    if from < 0 orelse from > n then raise Subscript
    else case getOpt (length, n - from) of
           count => if count < 0 orelse count > n - from then raise Subscript
                    else CPN'Slice (s, start + from, count)
  fun extract (s, from, length) = slice (full s, from, length)
  fun substring (s, from, length) = extract (s, from, SOME length)
  fun sub (CPN'Slice (s, start, n), i) = if i < 0 orelse i >= n then raise Subscript else CPN'sub (s, start + i)
  fun isEmpty s = size s = 0
  fun first s = if isEmpty s then NONE else SOME (sub (s, 0))
  fun splitAt (s, i) = (slice (s, 0, SOME i), slice (s, i, NONE))
  fun triml n s = slice (s, CPN'min (n, size s), NONE)
  fun trimr n s = if n < 0 then raise Subscript else slice (s, 0, SOME (CPN'max (size s - n, 0)))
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
  fun position part s = splitAt (s, case CPN'find (string s, part, 0) of ~1 => size s | i => i)
  fun span (CPN'Slice (s, start, _), CPN'Slice (other, from, n)) =
    if s <> other orelse start > from + n then raise Span else CPN'Slice (s, start, from + n - start)
  fun fields ends s =
    let fun go (rest, found) =
          case splitl (not o ends) rest of
            (field, more) => if isEmpty more then rev (field :: found) else go (triml 1 more, field :: found)
    in go (s, []) end
  fun tokens ends s = List.filter (not o isEmpty) (fields ends s)
  fun explode s = String.explode (string s)
  fun concat ss = String.concat (map string ss)
  fun concatWith glue ss = String.concatWith glue (map string ss)
  fun translate f s = String.translate f (string s)
  fun isPrefix part s = String.isPrefix part (string s)
  fun isSuffix part s = String.isSuffix part (string s)
  fun isSubstring part s = String.isSubstring part (string s)
  fun compare (a, b) = String.compare (string a, string b)
  fun collate f (a, b) = String.collate f (string a, string b)
  fun foldl f start s = List.foldl f start (explode s)
  fun foldr f start s = List.foldr f start (explode s)
  fun app f s = List.app f (explode s)
  end

structure IO = struct
  exception Io of {name : string, function : string, cause : exn} and ClosedStream
  end

structure TextIO = struct
  type instream = CPN'instream and outstream = CPN'outstream and vector = string and elem = char
  fun openString s = CPN'In (s, ref 0)
  fun openIn path = openString (CPN'readFile path)
  fun closeIn (CPN'In (s, at)) = at := CPN'size s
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
    Option.map (fn (x, rest) => (at := rest; x)) (scan (CPN'next s) (!at))
  val stdIn = openString "" and stdOut = CPN'Console and stdErr = CPN'Console
  fun openOut path : outstream = (CPN'writeFile path; CPN'Console)
  val openAppend = openOut
  fun output (CPN'Console, _ : string) = ()
  fun output1 (CPN'Console, _ : char) = ()
  fun outputSubstr (stream, text) = output (stream, Substring.string text)
  fun flushOut CPN'Console = ()
  val closeOut = flushOut and print = print
  end

structure OS = struct
  exception SysErr of string * int option
  structure Path = struct
    exception Path
    fun concat (folder, file) =
      if String.isPrefix "/" file then raise Path
      else if folder = "" orelse String.isSuffix "/" folder then folder ^ file else folder ^ "/" ^ file
    fun joinDirFile {dir, file} = concat (dir, file)
    fun file path = Substring.string (Substring.taker (fn c => c <> #"/") (Substring.full path))
    fun dir path = case substring (path, 0, CPN'size path - CPN'size (file path)) of
                     "" => "" | "/" => "/" | folder => substring (folder, 0, CPN'size folder - 1)
  end
  structure FileSys = struct
    fun getDir () = "."
    val remove = CPN'writeFile and mkDir = CPN'writeFile
  end
  structure Process = struct
    type status = int
    val success = 0 and failure = 1
    fun system (_ : string) : status = CPN'refuse "a model may not run programs"
    fun sleep (_ : Time.time) = ()
  end
  end
)ml";

}  // namespace trawl::ml
